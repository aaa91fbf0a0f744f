// The files that the operator `text.read` goes through, and the values that each gives all of its rows.
#pragma once

#include "runtime/engine/operator.h"
#include "runtime/io/file_list.h"

namespace ktrc {

struct SourceFile {
  /// As the user gave it.
  std::string name;
  /// A local path. Empty until it is known.
  std::string path;
  /// The fields of the row that named the file, and then, once it is open, the facts about it.
  std::vector<Value> values;
};

/// Reads the settings `file`, `files`, `search_folders`, `facts`, `ignore_missing` and `missing_report`.
class SourceFiles {
public:
  SourceFiles(const Attr &settings, StepRun &step) : settings(settings), step(step) {}

  /// Finds the files that the settings name.
  void list();
  /// Adds the file that a row names in its first cell.
  void add(std::span<const Value> row, std::span<const Type> types);
  /// Deals with required files that cannot be read. It may throw.
  void checkRequired() const;
  /// Sets the file's path, and adds the facts that the step asks for.
  void describe(SourceFile &file);
  uint64_t totalSize() const;

  std::vector<SourceFile> files;

private:
  Value fact(std::string_view kind, const SourceFile &file);
  void report(const std::string &path, std::string_view problem) const;

  const Attr &settings;
  StepRun &step;
  FileList listed;
  Arena arena;
};

} // namespace ktrc
