#include "tools/ktrc/bundle.h"

#include "ir/linking.h"
#include "runtime/base/error.h"
#include "runtime/base/split.h"
#include "runtime/database/dialect.h"
#include "runtime/io/process.h"

#include <algorithm>
#include <filesystem>

namespace ktrc::tool {

namespace fs = std::filesystem;

static const fs::path loader = "/lib64/ld-linux-x86-64.so.2", systemLibraries = KTRC_SYSTEM_LIBRARIES;

static void copyInto(const fs::path &folder, const fs::path &file) {
  // A bundle that is running keeps the old file.
  fs::remove(folder / file.filename());
  fs::copy_file(file, folder / file.filename());
}

static void copyDependencies(const fs::path &folder, const fs::path &binary) {
  std::string problems;
  int status = runCommand(
      {{loader, "--list", binary}},
      [&](bool isStderr, std::string_view line) {
        if (std::vector<std::string_view> words = splitAtAny(line, " \t"); isStderr)
          problems += line;
        else if (words.size() > 2 && words[1] == "=>")
          copyInto(folder, words[2]);
      },
      [] { return false; });
  if (status != 0)
    fail("cannot bundle the libraries: {}", problems);
}

void bundle(const ir::Module &module, const std::string &executable, const std::string &supportFolder) {
  if (ir::sharedLibrariesOf(module).empty())
    return;
  fs::path path = fs::absolute(executable), folder = path.parent_path() / "lib";
  fs::create_directories(folder);
  copyInto(folder, loader);
  copyDependencies(folder, path);

  // Drivers load their libraries only when a run needs them, and MariaDB's loads its ways to log in likewise.
  std::vector<fs::path> loadedLater;
  for (const db::Dialect &dialect : db::allDialects())
    if (!dialect.sharedLibrary.empty() &&
        std::ranges::count(module.settings["links"].items(), fmt::format("ktrc_driver_{}", dialect.driver),
                           &Attr::text) > 0) {
      loadedLater.push_back(systemLibraries / dialect.sharedLibrary);
      if (dialect.family == db::Family::MySql)
        for (const char *plugin : {"caching_sha2_password.so", "sha256_password.so", "client_ed25519.so"})
          loadedLater.push_back(systemLibraries / "libmariadb3/plugin" / plugin);
    }
  for (const fs::path &library : loadedLater)
    if (fs::exists(library)) {
      copyInto(folder, library);
      copyDependencies(folder, library);
    }
  fs::rename(path, folder / path.filename());
  fs::copy_file(supportFolder + "/bundle-starter", path);
}

} // namespace ktrc::tool
