// Entries that work on the result's list of files.
#include "runtime/io/file_operations.h"
#include "runtime/io/path.h"
#include "runtime/io/wildcard.h"
#include "runtime/job/file_work.h"

namespace ktrc {

static bool addFiles(EntryRun &run) {
  if (run.flag("clear"))
    run.result.files.clear();
  for (const Line &line : readLines(run, {"name", "wildcard"}))
    run.attempt([&] {
      std::string path = localPath(line[0]);
      if (!pathExists(path))
        fail("'{}' does not exist", path);
      forEachFile(run, path, line[1], [&](const std::string &file) { run.addResultFile(file); });
    });
  return run.result.errors == 0;
}
KTRC_ENTRY(result_add_files, addFiles);

static bool forgetFiles(EntryRun &run) {
  Wildcard wildcard(run.expanded("wildcard"), run.expanded("exclude"));
  std::erase_if(run.result.files, [&](const auto &file) {
    return !run.flag("selective") || (pathExists(file.first) && wildcard.selects(baseName(file.first)));
  });
  return true;
}
KTRC_ENTRY(result_forget_files, forgetFiles);

static void processFile(EntryRun &run, const std::string &path) {
  const std::string &action = run.settings["action"].text();
  if (action == "delete") {
    deleteFile(path);
    run.result.files.erase(path);
    return;
  }
  std::string target = joinPath(run.path("folder"), stampedName(baseName(path), run.settings["stamp"]));
  if (pathExists(target) && !run.flag("overwrite"))
    return;
  (action == "copy" ? copyFile : moveFile)(path, target);
  if (run.flag("forgetSource"))
    run.result.files.erase(path);
  if (run.flag("addTarget"))
    run.addResultFile(target);
}

static bool processFiles(EntryRun &run) {
  if (run.settings["action"].text() != "delete")
    requireFolder(run.path("folder"), run.flag("createFolder"));
  Wildcard wildcard(run.expanded("wildcard"), run.expanded("exclude"));
  Tally tally(run);
  for (const auto &file : ResultFiles(run.result.files))
    tally.attempt([&] {
      if (!pathExists(file.first))
        fail("the result file '{}' does not exist", file.first);
      if (wildcard.selects(baseName(file.first))) {
        processFile(run, file.first);
        ++tally.successes;
      }
    });
  return tally.finish();
}
KTRC_ENTRY(result_process_files, processFiles);

} // namespace ktrc
