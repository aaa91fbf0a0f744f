// What the steps that make rows from whole files have in common.
//
// Between their stages, a row is the step's input row, if it has one, followed by a file's local path.
#pragma once

#include "frontend/lowering/step.h"

namespace ktrc::frontend {

/// The files of the step's table. `settings` says how the operator `files.list` treats those that are
/// missing.
Rows listedFiles(Step &step, Attr settings);
/// The file that a field of each input row names.
Rows namedFiles(Step &step, const Setting &field);
/// The files that each input row selects. `search` gives what `files.search` does.
Rows searchedFiles(Step &step, FunctionRef<ir::Ref(StageBuilder &)> search);

/// The field's text with its variables replaced.
ir::Ref expandedField(StageBuilder &b, const Setting &name);

/// Adds fields that describe the file whose path ends the row. That path is dropped.
class FileDescriber {
public:
  explicit FileDescriber(StageBuilder &b);

  /// Adds a field with the value.
  void add(std::string name, ir::Ref value, int length = -1);
  /// Adds a field with what the built-in says of the path.
  void add(std::string name, std::string_view builtin, int length = -1) {
    add(std::move(name), b.call(builtin, {path}), length);
  }
  /// Adds the fields that the step's "additional output fields" name.
  void addNamedFacts(bool withSize);
  void addToResult();

  ir::Ref path;

private:
  StageBuilder &b;
};

/// Runs the code if the number is within the limit. Zero is no limit.
void upToLimit(StageBuilder &b, ir::Ref number, int64_t limit, ir::Builder::Code code);
/// The rows that Get file names and Get subfolder names give for a limit: one fewer, but at least one.
int64_t readListingLimit(const Setting &limit);

/// Reads a `<field>` that text is converted to.
FieldMeta readTargetField(const Step &step, const Setting &field, Type ifUntyped);

} // namespace ktrc::frontend
