// Lowers a step that reads text files: the operator `text.read`, and the stage that turns records into
// fields.
#pragma once

#include "frontend/lowering/step.h"

namespace ktrc::frontend {

/// The fields of a record. `faults` lists those that could not be read, and is null if there are none.
struct ReadRow {
  Row row;
  ir::Ref faults = ir::Ref::None;
};

class RecordFields {
public:
  /// Reads the step's `<fields>` and `<encoding>`.
  explicit RecordFields(Step &step);

  struct Declared {
    Setting setting;
    FieldMeta meta;
    /// Text file input's rules for nulls.
    bool hasNullRules = false;
  };

  /// Leaves the fields as text, to be converted where they are used.
  void makeLazy();
  /// Adds the operator. Its rows hold a record and then these fields.
  std::vector<Rows> addReader(Attr settings, const std::vector<OperatorInput> &inputs, const Layout &extras,
                              const std::vector<OperatorOutput> &otherOutputs = {}) const;
  /// Converts the record that starts the stage's input.
  ReadRow read(StageBuilder &b) const;

  std::vector<Declared> fields;
  std::string enclosure;
  /// Whether a value that cannot be read becomes null and joins `faults`, rather than failing the row.
  bool collectsFaults = false;

private:
  Step &step;
  std::string encoding;
};

} // namespace ktrc::frontend
