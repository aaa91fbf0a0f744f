// The files that the operator `text.read` goes through, and the values that each gives all of its rows.
#pragma once

#include "runtime/base/arena.h"
#include "runtime/base/attr.h"
#include "runtime/io/archive.h"

namespace ktrc {

struct SourceFile {
  /// As the user gave it.
  std::string name;
  /// Once it is open: a local path, or the address of an entry of an archive.
  std::string path;
  /// The fields of the row that named the file, and then, once it is open, the facts about it.
  std::vector<Value> values;
};

class SourceFiles {
public:
  /// Adds the file that a row names in its first cell.
  void add(std::span<const Value> row, std::span<const Type> types);
  /// Opens the file, and adds to its values the facts that the list names, such as "base_name".
  std::unique_ptr<InputFile> open(SourceFile &file, Compression compression, const Attr &facts);
  /// Throws if a file does not exist.
  uint64_t totalSize() const;

  std::vector<SourceFile> files;

private:
  const ZipEntry &findEntry(const ArchiveAddress &address);

  Arena arena;
  /// The zip that was read last, and its directory.
  std::string zipPath;
  std::vector<ZipEntry> zipEntries;
};

} // namespace ktrc
