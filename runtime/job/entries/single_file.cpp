// Entries that create, test, compare or delete files that they name in full.
#include "runtime/encoding/encoding.h"
#include "runtime/io/file_operations.h"
#include "runtime/io/folder.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/job/entry.h"
#include "runtime/time/time_zone.h"

namespace ktrc {

/// The entry is false, with no error counted, if it was told to be strict.
static bool judgeNothingToDo(const EntryRun &run, std::string_view finding) {
  run.log(run.flag("strict") ? LogLevel::Error : LogLevel::Basic, finding);
  return !run.flag("strict");
}

static bool createFile(EntryRun &run) {
  std::string path = run.path("file");
  bool existed = pathExists(path);
  if (!existed) {
    createParentFolders(path);
    OutputFile(path, {.append = true}).publish();
    run.log(LogLevel::Basic, fmt::format("File [{}] created!", path));
  }
  if (run.flag("addToResult"))
    run.addResultFile(path);
  return !existed || judgeNothingToDo(run, fmt::format("File [{}] already exists.", path));
}
KTRC_ENTRY(file_create, createFile);

static bool createFolder(EntryRun &run) {
  std::string path = run.path("folder");
  if (pathExists(path))
    return judgeNothingToDo(run, fmt::format("Folder [{}] already exists.", path));
  createFolders(path);
  return true;
}
KTRC_ENTRY(folder_create, createFolder);

static bool deleteOneFile(EntryRun &run) {
  std::string path = run.path("file");
  if (!pathExists(path))
    return judgeNothingToDo(run, fmt::format("File [{}] does not exist.", path));
  deleteFile(path);
  run.log(LogLevel::Basic, fmt::format("File [{}] deleted!", path));
  return true;
}
KTRC_ENTRY(file_delete, deleteOneFile);

static bool writeFile(EntryRun &run) {
  std::string path = run.path("file"), content = run.expanded("content");
  Encoding encoding = Encoding::named(run.expanded("encoding"));
  if (run.flag("createFolder"))
    createParentFolders(path);
  Arena arena;
  OutputFile file(path, {.append = run.flag("append")});
  file.write(encoding.encode(arena, arena.copy(content)));
  file.publish();
  return true;
}
KTRC_ENTRY(file_write, writeFile);

static bool filesExist(EntryRun &run) {
  int64_t missing = 0;
  for (const Attr &line : run.settings["lines"].items())
    missing += !isReadable(localPath(run.variables.expand(line["name"].text())));
  if (run.flag("mayCountErrors") &&
      run.variables.isOn("KETTLE_COMPATIBILITY_SET_ERROR_ON_SPECIFIC_JOB_ENTRIES"))
    run.result.errors = missing;
  return missing == 0;
}
KTRC_ENTRY(files_exist, filesExist);

static bool haveSameContent(const std::string &firstPath, const std::string &secondPath) {
  constexpr size_t pieceSize = size_t{64} << 10;
  auto nextPiece = [](InputFile &file) {
    std::string piece(pieceSize, '\0');
    size_t size = 0;
    while (size_t added = size < pieceSize ? file.read(piece.data() + size, pieceSize - size) : 0)
      size += added;
    return piece.erase(size);
  };
  InputFile first(firstPath), second(secondPath);
  for (std::string piece; (piece = nextPiece(first)) == nextPiece(second);)
    if (piece.empty())
      return true;
  return false;
}

static bool compareFiles(EntryRun &run) {
  bool same = haveSameContent(run.path("first"), run.path("second"));
  if (run.flag("addToResult")) {
    run.addResultFile(run.path("first"));
    run.addResultFile(run.path("second"));
  }
  return same;
}
KTRC_ENTRY(files_compare, compareFiles);

static bool waitForFile(EntryRun &run) {
  std::string path = run.path("file");
  int64_t timeout = run.integer("timeout", 0) * 1000, cycle = run.integer("cycle", 60) * 1000;
  cycle = cycle > 0 ? cycle : 60'000;
  run.log(LogLevel::Basic, timeout > 0 ? fmt::format("Waiting {} seconds for file [{}]", timeout / 1000, path)
                                       : fmt::format("Waiting indefinitely for file [{}]", path));
  for (int64_t deadline = currentMillis() + timeout; !pathExists(path);) {
    int64_t left = timeout > 0 ? deadline - currentMillis() : cycle;
    if (left <= 0) {
      bool success = run.flag("succeedOnTimeout");
      run.log(LogLevel::Basic, fmt::format("Didn't detect file [{}] before timeout, {}", path,
                                           success ? "success" : "failure"));
      return success;
    }
    if (!run.sleep(std::min(left, cycle)))
      return false;
  }
  run.log(LogLevel::Basic, fmt::format("Detected file [{}] within timeout", path));
  if (run.flag("addToResult") && !isFolder(path))
    run.addResultFile(path);

  auto currentSize = [&] { return statusOf(path).value_or(FileStatus()).size; };
  for (int64_t before = -1, size = currentSize(); run.flag("untilStable") && size != before;
       before = std::exchange(size, currentSize()))
    if (!run.sleep(cycle))
      return false;
  return true;
}
KTRC_ENTRY(file_wait, waitForFile);

} // namespace ktrc
