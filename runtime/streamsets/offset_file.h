// The Directory origin's progress. This is stored data: docs/streamsets.md describes its format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace ktrc::streamsets {

struct Offset {
  /// Absolute.
  std::string folder;
  /// Relative to the folder.
  std::string file;
  int64_t modifiedMillis = 0;
  /// How many of the file's records have been dealt with.
  int64_t records = 0;
  bool isFinished = false;
};

/// Nothing if there is no such file. Throws if it is damaged, or of another version.
std::optional<Offset> readOffset(const std::string &path);
/// Replaces the file in one step, once the new one is on disk.
void writeOffset(const std::string &path, const Offset &offset);

} // namespace ktrc::streamsets
