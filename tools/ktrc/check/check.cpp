// `ktrc check`: which files are ready to compile, and what blocks the rest.
#include "frontend/project.h"
#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/io/folder.h"
#include "runtime/io/path.h"
#include "tools/ktrc/check/report.h"
#include "tools/ktrc/check/workers.h"
#include "tools/ktrc/commands.h"
#include "tools/ktrc/java_access.h"
#include "tools/ktrc/load.h"

namespace ktrc::tool {

static std::vector<std::string> kettleFilesAt(const std::vector<std::string> &paths) {
  std::vector<std::string> files;
  std::set<std::string> seen;
  auto add = [&](const std::string &file) {
    if (seen.insert(normalisePath(file)).second)
      files.push_back(file);
  };
  for (const std::string &path : paths) {
    if (!isFolder(path)) {
      add(path);
      continue;
    }
    walkFolder(path, Descend::ExceptLinks, [&](const FolderItem &item) {
      std::string name = asciiLower(item.name);
      bool isHidden = item.relativePath.starts_with('.') || item.relativePath.find("/.") != std::string::npos;
      if (!item.isFolder && !isHidden && (name.ends_with(".ktr") || name.ends_with(".kjb")))
        add(item.path);
    });
  }
  if (files.empty())
    fail("there is no .ktr or .kjb file in '{}'", paths.front());
  return files;
}

int check(const Options &options) {
  std::set<std::string> settingsFiles;
  frontend::ProjectOptions project = projectOptions(options, settingsFiles);
  // A JVM does not survive a fork, so each worker starts its own.
  bool hasStarted = false;
  Report report(judgeAll(kettleFilesAt(options.paths), [&](const std::string &path) {
    if (!std::exchange(hasStarted, true))
      enableJava(options);
    return judge(path, options, project);
  }));
  fmt::print("{}", options.format == "json"   ? report.json()
                   : options.format == "html" ? report.html()
                                              : report.text());
  return report.blocked > 0 ? 1 : 0;
}

} // namespace ktrc::tool
