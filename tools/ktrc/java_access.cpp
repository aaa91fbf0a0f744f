#include "tools/ktrc/java_access.h"

#include "ir/linking.h"
#include "runtime/base/error.h"
#include "runtime/base/split.h"
#include "runtime/jvm/bridge.h"

#include <algorithm>
#include <filesystem>

namespace ktrc::tool {

namespace fs = std::filesystem;

static bool wantsJava(const Options &options) { return options.jvm || !options.classPath.empty(); }

/// A folder stands for all the jars below it, as Kettle's libext does.
static std::vector<std::string> jarsAt(const fs::path &path) {
  if (fs::is_regular_file(path))
    return {path};
  if (!fs::is_directory(path))
    fail("--classpath names '{}', which is neither a jar nor a folder", path.string());
  std::vector<std::string> jars;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(path))
    if (entry.path().extension() == ".jar")
      jars.push_back(entry.path());
  if (jars.empty())
    fail("--classpath names the folder '{}', which holds no jar", path.string());
  std::ranges::sort(jars);
  return jars;
}

static jvm::Access accessOf(const Options &options) {
  jvm::Access access{.includesJdk = options.jvm};
  for (const std::string &list : options.classPath)
    for (std::string_view path : splitAtAny(list, ":"))
      std::ranges::copy(jarsAt(path), std::back_inserter(access.jars));
  return access;
}

std::vector<std::string> jarsOf(const Options &options) {
  std::vector<std::string> jars = accessOf(options).jars;
  for (std::string &jar : jars)
    jar = fs::absolute(jar);
  return jars;
}

void enableJava(const Options &options) {
  if (wantsJava(options))
    jvm::enable(accessOf(options));
}

void embedJava(const Options &options, ir::Module &module) {
  if (!wantsJava(options))
    return;
  module.settings.set("java", jvm::embed(accessOf(options)));
  Attr links = module.settings["links"];
  for (const std::string &symbol : jvm::requiredSymbols())
    links.add(symbol);
  module.settings.set("links", links);
  // Only a dynamic executable can load the JVM.
  ir::requireSharedLibrary(module, "libc.so.6");
  fmt::print(stderr, "ktrc: note: the executable needs a Java runtime, at JAVA_HOME or on the PATH\n");
}

} // namespace ktrc::tool
