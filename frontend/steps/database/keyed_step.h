// What the steps that pick a table's rows by key have in common. Their operators' settings name operands by
// position.
#pragma once

#include "frontend/steps/database/database_step.h"

namespace ktrc::frontend {

/// The operands of an operator, while they are gathered.
class OperandList {
public:
  explicit OperandList(StageBuilder &b) : b(b) {}

  /// Gives its position, which is that of an earlier operand with the same value, if there is one.
  size_t add(const Field &field);
  /// Gives a `{column, condition, operand}` for each `<key>` of a dimension's `<fields>`. They come first.
  Attr addNaturalKey(std::string_view condition);
  /// Gives a `{column, condition, operand, upper}` for each `<key>` of the step's `<lookup>`. `adapt` takes
  /// the key's position and each of its fields.
  Attr addLookupKey(FunctionRef<Field(size_t key, Field field)> adapt = {});

  StageBuilder &b;
  std::vector<Field> fields;
};

/// `withOperands`, which also notes their number in the settings.
OperatorInput gatherOperands(Step &step, Attr &settings, FunctionRef<void(OperandList &)> gather,
                             std::string_view errorCode = {});

/// A result that tells whether the row was found, and which `takeFound` takes out of the row again.
FieldMeta foundFlag(const Step &step);
ir::Ref takeFound(StageBuilder &b, size_t position);

/// Adds `schema` and `table`, for an operator that only reads.
Attr readerSettings(Step &step, const Setting &parent);
/// The types of columns of the settings' table, as `queryColumns` gives them.
std::optional<Layout> tableColumns(Step &step, const Setting &where, const Attr &settings,
                                   const std::vector<std::string> &names);
/// The field, converted to the type of one of them.
Field asColumn(StageBuilder &b, const Field &field, const FieldMeta &column);

/// The `<value>`s of the step's `<lookup>`, as the settings `inserted` and `updated` of `db.merge`.
void addMergedValues(OperandList &operands, Attr &settings, bool inserts, bool updates);
/// Adds `db.merge`, where a row that is not found takes the error hop, or else fails the step.
Rows mergeExisting(Step &step, Attr settings, const OperatorInput &input, std::string_view errorCode);

/// Sets `keyColumn`, `keySource` and `sequence` from the step's `<return>`.
void readTechnicalKey(Step &step, Attr &settings);

} // namespace ktrc::frontend
