#include "ir/linking.h"

#include <algorithm>

namespace ktrc::ir {

void requireSharedLibrary(Module &module, std::string_view fileName) {
  Attr libraries = module.settings["sharedLibraries"];
  if (std::ranges::count(libraries.items(), fileName, &Attr::text) == 0)
    module.settings.set("sharedLibraries", libraries.add(fileName));
}

std::vector<std::string> sharedLibrariesOf(const Module &module) {
  std::vector<std::string> names;
  for (const Attr &library : module.settings["sharedLibraries"].items())
    names.push_back(library.text());
  return names;
}

} // namespace ktrc::ir
