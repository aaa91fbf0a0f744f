// Small pieces shared by the steps that count rows or remember them.
#pragma once

#include "frontend/lowering/step.h"

namespace ktrc::frontend {

/// A count that persists between rows.
class RowCount {
public:
  explicit RowCount(StageBuilder &b);

  /// Adds one, and gives the new count.
  ir::Ref next();
  ir::Ref get() { return b.get(variable); }
  ir::Ref isPositive() { return b.call("integer.less", {b.integer(0), get()}); }
  void reset() { b.set(variable, b.integer(0)); }

private:
  StageBuilder &b;
  ir::Ref variable;
};

/// Fields that persist between rows. They start as null.
class KeptRow {
public:
  KeptRow(StageBuilder &b, Row like);

  Row get();
  void set(const Row &row);

private:
  StageBuilder &b;
  Row variables;
};

/// A setting's whole number, after its variables are replaced, or else the fallback.
ir::Ref integerSetting(StageBuilder &b, const Setting &setting, int64_t fallback);
/// Appends a field of the value's type, named by the setting. Reports a name that is empty.
FieldMeta &addNamedField(StageBuilder &b, Row &row, const Setting &name, ir::Ref value);
/// A field as the log shows it, where a null is `null`.
ir::Ref loggedText(StageBuilder &b, const Field &field);
/// The fields that the step lists by name, or all if it lists none.
Row listedFieldsOrAll(StageBuilder &b);

} // namespace ktrc::frontend
