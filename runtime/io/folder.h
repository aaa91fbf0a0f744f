// Looks at files and folders, by their local paths.
#pragma once

#include "runtime/base/function_ref.h"

#include <cstdint>
#include <optional>
#include <string>

namespace ktrc {

struct FileStatus {
  bool isFolder = false;
  int64_t size = 0;
  int64_t modifiedMillis = 0;
};

/// Follows links. Nothing if the file does not exist.
std::optional<FileStatus> statusOf(const std::string &path);

struct FolderItem {
  std::string path;
  /// The ends of `path`: what follows the folder being walked, and the base name.
  std::string_view relativePath;
  std::string_view name;
  /// These two describe a link's target. A link that leads nowhere counts as a file.
  bool isFolder;
  bool isLink;
  /// One for the items of the folder itself.
  unsigned depth;
};

enum class Descend : uint8_t { No, Yes, ExceptLinks };

/// Visits a folder's items by name, each subfolder before its own items. A folder is listed before any of
/// its items is visited, so the visitor may move them. Throws if a folder cannot be read.
void walkFolder(const std::string &folder, Descend descend, FunctionRef<void(const FolderItem &)> visit);

inline Descend descendIf(bool wanted) { return wanted ? Descend::Yes : Descend::No; }

} // namespace ktrc
