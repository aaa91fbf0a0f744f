#include "runtime/io/folder.h"

#include "runtime/base/error.h"
#include "runtime/io/embedded_files.h"
#include "runtime/io/path.h"

#include <algorithm>
#include <cerrno>
#include <memory>
#include <vector>

#include <dirent.h>
#include <sys/stat.h>

namespace ktrc {
namespace {

struct Walk {
  void enter(const std::string &folder) {
    std::unique_ptr<DIR, int (*)(DIR *)> stream(opendir(folder.c_str()), closedir);
    if (!stream && errno == ENOENT && !ancestors.empty())
      return;
    struct stat status;
    if (!stream || fstat(dirfd(stream.get()), &status) != 0)
      failWithErrno("list the folder", folder);
    std::pair identity(status.st_dev, status.st_ino);
    // A link may lead back up.
    if (std::ranges::count(ancestors, identity) > 0)
      return;

    std::vector<std::pair<std::string, unsigned char>> items;
    while (const dirent *item = (errno = 0, readdir(stream.get())))
      if (std::string_view name = item->d_name; name != "." && name != "..")
        items.emplace_back(name, item->d_type);
    if (errno != 0)
      failWithErrno("list the folder", folder);
    stream.reset();
    std::ranges::sort(items);

    ancestors.push_back(identity);
    for (const auto &[name, type] : items)
      visitItem(joinPath(folder, name), type);
    ancestors.pop_back();
  }

  void visitItem(std::string path, unsigned char type) {
    struct stat status;
    if (type == DT_UNKNOWN && lstat(path.c_str(), &status) == 0)
      type = IFTODT(status.st_mode);
    FolderItem item{
        .path = std::move(path), .isLink = type == DT_LNK, .depth = static_cast<unsigned>(ancestors.size())};
    item.relativePath = std::string_view(item.path).substr(rootSize);
    item.name = baseName(item.path);
    item.isFolder = item.isLink ? isFolder(item.path) : type == DT_DIR;
    visit(item);
    if (item.isFolder && (descend == Descend::Yes || (descend == Descend::ExceptLinks && !item.isLink)))
      enter(item.path);
  }

  size_t rootSize;
  Descend descend;
  FunctionRef<void(const FolderItem &)> visit;
  std::vector<std::pair<dev_t, ino_t>> ancestors;
};

} // namespace

std::optional<FileStatus> statusOf(const std::string &path) {
  struct stat status;
  if (stat(path.c_str(), &status) != 0) {
    const std::string_view *bytes = findEmbeddedFile(path);
    return bytes ? std::optional(FileStatus{.size = std::ssize(*bytes)}) : std::nullopt;
  }
  return FileStatus{S_ISDIR(status.st_mode), status.st_size,
                    status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1'000'000};
}

void walkFolder(const std::string &folder, Descend descend, FunctionRef<void(const FolderItem &)> visit) {
  Walk{joinPath(folder, "").size(), descend, visit}.enter(folder);
}

} // namespace ktrc
