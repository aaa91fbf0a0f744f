// Built-ins that describe a file. All but the first take a local path.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/io/file_operations.h"
#include "runtime/io/file_pieces.h"
#include "runtime/io/folder.h"
#include "runtime/io/path.h"

#include <algorithm>

#include <unistd.h>

namespace ktrc {

static Str resolve(Context &context, std::optional<Str> name) {
  return context.arena.copy(localPath(name.value_or("")));
}
static Str uriOf(Context &context, Str path) { return context.arena.copy(fileUri(path)); }
static bool isHidden(Str path) noexcept { return baseName(path).starts_with('.'); }
KTRC_BUILTIN(file_local_path, resolve, PerRun);
KTRC_BUILTIN(file_base_name, baseName, Pure);
KTRC_BUILTIN(file_extension, extensionOf, Pure);
KTRC_BUILTIN(file_folder, parentFolder, Pure);
KTRC_BUILTIN(file_uri, uriOf, Pure);
KTRC_BUILTIN(file_is_hidden, isHidden, Pure);

static FileStatus examine(Str path) {
  std::optional<FileStatus> status = statusOf(std::string(path));
  if (!status)
    failWithErrno("examine", path);
  return *status;
}

static bool exists(Str path) noexcept { return pathExists(std::string(path)); }
static bool canRead(Str path) noexcept { return isReadable(std::string(path)); }
static bool canWrite(Str path) noexcept { return access(std::string(path).c_str(), W_OK) == 0; }
static Str kindOf(Context &context, Str path) {
  return context.arena.copy(examine(path).isFolder ? "folder" : "file");
}
static Date modified(Str path) { return {examine(path).modifiedMillis}; }
static std::optional<int64_t> sizeOf(Str path) {
  FileStatus status = examine(path);
  return status.isFolder ? std::nullopt : std::optional(status.size);
}
static int64_t childCount(Str folder) {
  int64_t count = 0;
  walkFolder(std::string(folder), Descend::No, [&](const FolderItem &) { ++count; });
  return count;
}
KTRC_BUILTIN(file_exists, exists, Reads);
KTRC_BUILTIN(file_is_readable, canRead, Reads);
KTRC_BUILTIN(file_is_writable, canWrite, Reads);
KTRC_BUILTIN(file_kind, kindOf, Reads);
KTRC_BUILTIN(file_modified, modified, Reads);
KTRC_BUILTIN(file_size, sizeOf, Reads);
KTRC_BUILTIN(file_child_count, childCount, Reads);

/// Counts a separator: CR LF, or else its first byte. With `countsRest`, text after the last counts too.
static int64_t countRows(Str path, Str separator, bool countsRest) {
  if (separator.empty())
    fail("the row separator is empty");
  if (isFolder(std::string(path)))
    return 0;
  bool isPair = separator == "\r\n", hasRest = false;
  char previous = '\0';
  int64_t count = 0;
  forEachPiece(path, [&](Str piece) {
    if (isPair) {
      for (char byte : piece)
        count += !(hasRest = std::exchange(previous, byte) != '\r' || byte != '\n');
    } else {
      count += std::ranges::count(piece, separator[0]);
      hasRest = piece.back() != separator[0];
    }
  });
  return count + (countsRest && hasRest);
}
KTRC_BUILTIN(file_count_rows, countRows, Reads);

} // namespace ktrc
