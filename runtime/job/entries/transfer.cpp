// Entries that copy or move files and the contents of folders.
#include "runtime/io/file_operations.h"
#include "runtime/io/path.h"
#include "runtime/io/wildcard.h"
#include "runtime/job/file_work.h"

namespace ktrc {
namespace {

struct Transfer {
  std::string source;
  std::string target;
  bool isFolder = false;
};

/// What a line of source, destination and wildcard asks for. Folders come last, the deepest first.
std::vector<Transfer> plan(const EntryRun &run, const Line &line) {
  if (line[0].empty() || line[1].empty())
    return {};
  std::string source = localPath(line[0]), destination = localPath(line[1]);
  bool toFile = run.flag("toFile");
  if (!pathExists(source))
    fail("the source '{}' does not exist", source);
  if (toFile && isFolder(source))
    fail("the source '{}' is a folder, but the destination is set to be a file", source);
  requireFolder(toFile ? parentFolder(destination) : destination, run.flag("createFolder"));
  if (!isFolder(source))
    return {{source, isFolder(destination) ? joinPath(destination, baseName(source)) : destination}};

  std::vector<Transfer> files, folders;
  Wildcard wildcard(line[2]);
  bool deep = run.flag("subfolders"), withFolders = deep && run.flag("emptyFolders") && line[2].empty();
  walkFolder(source, descendIf(deep), [&](const FolderItem &item) {
    if (item.isFolder ? withFolders : wildcard.selects(item.name))
      (item.isFolder ? folders : files)
          .push_back({item.path, joinPath(destination, run.flag("flatten") ? item.name : item.relativePath),
                      item.isFolder});
  });
  files.insert(files.end(), folders.rbegin(), folders.rend());
  return files;
}

void copyOne(EntryRun &run, const Transfer &transfer) {
  if (transfer.isFolder)
    return createFolders(transfer.target);
  if (pathExists(transfer.target) && !run.flag("overwrite"))
    return run.log(LogLevel::Detailed, fmt::format("File [{}] already exists", transfer.target));
  createParentFolders(transfer.target);
  copyFile(transfer.source, transfer.target);
  run.log(LogLevel::Detailed, fmt::format("File [{}] was copied to [{}]", transfer.source, transfer.target));
  if (run.flag("removeSource"))
    deleteFile(transfer.source);
  if (run.flag("addToResult"))
    run.addResultFile(transfer.target);
}

bool copyFiles(EntryRun &run) {
  for (const Line &line : readLines(run, {"source", "destination", "wildcard"}))
    run.attempt([&] {
      for (const Transfer &transfer : plan(run, line))
        if (!run.job.isStopped())
          copyOne(run, transfer);
    });
  return run.result.errors == 0;
}

/// Applies the rules for a target that exists. Gives nothing if the source is not to be moved.
std::optional<std::string> resolveClash(const EntryRun &run, const std::string &source, std::string target) {
  const Attr &stamp = run.settings["asideStamp"];
  std::string rule = run.settings["ifExists"].text(), name(baseName(target));
  if (rule == "unique_name")
    return uniquePath(run, parentFolder(target), name, "ddMMyyyy_HHmmssSSS", stamp["beforeExtension"].flag());
  if (rule == "move_file") {
    target = joinPath(run.path("asideFolder"), stampedName(name, stamp));
    rule = pathExists(target) ? run.settings["ifAsideExists"].text() : "overwrite_file";
    if (rule == "unique_name")
      return uniquePath(run, parentFolder(target), baseName(target), "_ddMMyyyy_HHmmssSSS", false);
  }
  if (rule == "fail")
    fail("cannot move '{}': '{}' already exists", source, target);
  return rule == "overwrite_file" ? std::optional(target) : std::nullopt;
}

void moveOne(EntryRun &run, Tally &tally, const Transfer &transfer) {
  const std::string &source = transfer.source, &rule = run.settings["ifExists"].text();
  std::optional<std::string> target =
      joinPath(parentFolder(transfer.target), stampedName(baseName(transfer.target), run.settings["stamp"]));
  if (pathExists(*target) && rule == "delete_file") {
    if (isSameFile(source, *target))
      fail("'{}' is its own destination, so it is not deleted", source);
    if (!run.flag("simulate"))
      deleteFile(source);
    ++tally.successes;
    return;
  }
  if (pathExists(*target) && !(target = resolveClash(run, source, *target)))
    return;
  if (!run.flag("simulate")) {
    // Its files have gone ahead of it.
    if (transfer.isFolder && isFolder(*target) && !isSameFile(source, *target))
      deleteFile(source);
    else
      moveFile(source, *target);
  }
  run.log(LogLevel::Detailed, fmt::format("File [{}] was moved to [{}]", source, *target));
  if (run.flag("addToResult") && rule != "fail" && rule != "do_nothing")
    run.addResultFile(*target);
  ++tally.successes;
}

bool moveFiles(EntryRun &run) {
  if (run.settings["ifExists"].text() == "move_file")
    requireFolder(run.path("asideFolder"), run.flag("createAsideFolder"));
  Tally tally(run);
  for (const Line &line : readLines(run, {"source", "destination", "wildcard"}))
    tally.attempt([&] {
      for (const Transfer &transfer : plan(run, line))
        tally.attempt([&] { moveOne(run, tally, transfer); });
    });
  return tally.finish();
}

} // namespace

KTRC_ENTRY(files_copy, copyFiles);
KTRC_ENTRY(files_move, moveFiles);

} // namespace ktrc
