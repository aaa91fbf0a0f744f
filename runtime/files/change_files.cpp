// Built-ins that change files, by their local paths.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/io/file_operations.h"
#include "runtime/io/folder.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"

namespace ktrc {

static void checkSource(Str path) {
  std::optional<FileStatus> status = statusOf(std::string(path));
  if (!status || status->isFolder)
    fail("the source '{}' {}", path, status ? "is a folder" : "does not exist");
}

/// Tells whether no file is in the way.
static bool prepareTarget(Str path, bool createsFolder, bool simulates) {
  std::optional<FileStatus> status = statusOf(std::string(path));
  if (status && status->isFolder)
    fail("the target '{}' is a folder", path);
  if (!createsFolder && !isFolder(std::string(parentFolder(path))))
    fail("the folder of the target '{}' does not exist", path);
  if (!simulates)
    createParentFolders(path);
  return !status;
}

static void copyTo(Str source, Str target) { copyFile(std::string(source), std::string(target)); }
static void moveTo(Str source, Str target) { moveFile(std::string(source), std::string(target)); }
static void removeAt(Str path) { deleteFile(std::string(path)); }

static void store(Str path, Str text) {
  createParentFolders(path);
  OutputFile file{std::string(path)};
  file.write(text);
  file.publish();
}

KTRC_BUILTIN(file_check_source, checkSource, Outside);
KTRC_BUILTIN(file_prepare_target, prepareTarget, Outside);
KTRC_BUILTIN(file_copy, copyTo, Outside);
KTRC_BUILTIN(file_move, moveTo, Outside);
KTRC_BUILTIN(file_delete, removeAt, Outside);
KTRC_BUILTIN(file_store, store, Outside);

} // namespace ktrc
