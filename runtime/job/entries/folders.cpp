// Entries that test or delete what folders hold.
#include "runtime/base/ascii.h"
#include "runtime/io/file_operations.h"
#include "runtime/io/path.h"
#include "runtime/job/file_work.h"

#include <unistd.h>

namespace ktrc {

static bool folderIsEmpty(EntryRun &run) {
  std::string folder = run.path("folder");
  requireFolder(folder, false);
  int64_t count = 0;
  forEachFile(run, folder, run.expanded("wildcard"), [&](const std::string &) { ++count; });
  run.log(LogLevel::Basic, fmt::format("We found : {} file(s)", count));
  if (count > 0 && run.variables.isOn("KETTLE_COMPATIBILITY_SET_ERROR_ON_SPECIFIC_JOB_ENTRIES"))
    run.result.errors = 1;
  return count == 0;
}
KTRC_ENTRY(folder_is_empty, folderIsEmpty);

/// The path, unless the name is blank or nothing is there.
static std::optional<std::string> pathToDelete(const EntryRun &run, const std::string &name) {
  if (trimAscii(name).empty())
    return std::nullopt;
  std::string path = localPath(name);
  if (pathExists(path))
    return path;
  run.log(LogLevel::Basic, fmt::format("[{}] is already deleted.", path));
  return std::nullopt;
}

static bool deleteFiles(EntryRun &run) {
  for (const Line &line : readLines(run, {"name", "wildcard"}))
    run.attempt([&] {
      if (std::optional<std::string> path = pathToDelete(run, line[0]); path && !run.job.isStopped())
        forEachFile(
            run, *path, line[1], [](const std::string &file) { deleteFile(file); }, Descend::ExceptLinks);
    });
  return run.result.errors == 0;
}
KTRC_ENTRY(files_delete, deleteFiles);

static bool deleteFolders(EntryRun &run) {
  Tally tally(run);
  for (const Line &line : readLines(run, {"name"}))
    tally.attempt([&] {
      if (std::optional<std::string> path = pathToDelete(run, line[0])) {
        requireFolder(*path, false);
        deleteTree(*path);
      }
      tally.successes += !line[0].empty();
    });
  return tally.finish();
}
KTRC_ENTRY(folders_delete, deleteFolders);

/// Kettle's test is whether the file can be renamed, which on Linux needs only a folder that can be written.
static bool isLocked(const std::string &file) {
  return access(std::string(parentFolder(file)).c_str(), W_OK) != 0;
}

static bool noFileIsLocked(EntryRun &run) {
  for (const Line &line : readLines(run, {"name", "wildcard"}))
    if (std::string path = line[0].empty() ? "" : localPath(line[0]); pathExists(path))
      forEachFile(run, path, line[1], [](const std::string &file) {
        if (isLocked(file))
          fail("the file '{}' is locked", file);
      });
  return true;
}
KTRC_ENTRY(files_unlocked, noFileIsLocked);

} // namespace ktrc
