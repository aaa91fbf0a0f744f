#include "runtime/io/file_operations.h"

#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/io/embedded_files.h"
#include "runtime/io/file_pieces.h"
#include "runtime/io/folder.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"

#include <cerrno>
#include <cstdio>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ktrc {
namespace {

void moveAcrossFileSystems(const std::string &source, const std::string &target) {
  struct stat status;
  if (stat(source.c_str(), &status) != 0)
    failWithErrno("move", source);
  if (S_ISDIR(status.st_mode)) {
    createFolders(target);
    walkFolder(source, Descend::No,
               [&](const FolderItem &item) { moveFile(item.path, joinPath(target, item.name)); });
  } else {
    copyFile(source, target);
  }
  syncToDisk(target);
  syncToDisk(std::string(parentFolder(target)));
  // The target's file system may keep neither.
  const timespec times[] = {status.st_atim, status.st_mtim};
  utimensat(AT_FDCWD, target.c_str(), times, 0);
  chmod(target.c_str(), status.st_mode & 0777);
  deleteFile(source);
}

} // namespace

void syncToDisk(const std::string &path) {
  int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // Some file systems cannot do it.
  bool failed = descriptor < 0 || (fsync(descriptor) != 0 && errno != EINVAL);
  if (descriptor >= 0)
    close(descriptor);
  if (failed)
    failWithErrno("write", path);
}

void copyFile(const std::string &source, const std::string &target) {
  if (isSameFile(source, target))
    fail("cannot copy '{}' onto itself", source);
  OutputFile output(target);
  forEachPiece(source, [&](std::string_view piece) {
    if (stopRequested)
      fail("stopped while copying '{}'", source);
    output.write(piece);
  });
  output.publish();
}

void moveFile(const std::string &source, const std::string &target) {
  if (rename(source.c_str(), target.c_str()) == 0)
    return;
  struct stat status;
  if (errno != EXDEV || lstat(source.c_str(), &status) != 0)
    failWithErrno(fmt::format("move '{}' to", source), target);
  if (S_ISLNK(status.st_mode) && isFolder(source))
    fail("cannot move the link '{}' to another file system", source);
  moveAcrossFileSystems(source, target);
}

void deleteFile(const std::string &path) {
  if (remove(path.c_str()) != 0)
    failWithErrno("delete", path);
}

void deleteTree(const std::string &folder) {
  if (folder == "/")
    fail("refusing to delete '/'; is a variable in the folder's name empty?");
  struct stat status;
  if (lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode))
    walkFolder(folder, Descend::No, [](const FolderItem &item) { deleteTree(item.path); });
  deleteFile(folder);
}

bool isSameFile(const std::string &first, const std::string &second) {
  struct stat a, b;
  return stat(first.c_str(), &a) == 0 && stat(second.c_str(), &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

bool isReadable(const std::string &path) {
  return access(path.c_str(), R_OK) == 0 || (errno == ENOENT && findEmbeddedFile(path));
}

} // namespace ktrc
