#include "ir/linking.h"

#include <algorithm>

namespace ktrc::ir {

static void addOnce(Module &module, std::string_view key, std::string_view item) {
  Attr list = module.settings[key];
  if (std::ranges::count(list.items(), item, &Attr::text) == 0)
    module.settings.set(key, list.add(item));
}

void requireSymbol(Module &module, std::string_view symbol) { addOnce(module, "links", symbol); }

void requireSharedLibrary(Module &module, std::string_view fileName) {
  addOnce(module, "sharedLibraries", fileName);
}

std::vector<std::string> sharedLibrariesOf(const Module &module) {
  std::vector<std::string> names;
  for (const Attr &library : module.settings["sharedLibraries"].items())
    names.push_back(library.text());
  return names;
}

} // namespace ktrc::ir
