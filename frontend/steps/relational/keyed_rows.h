// Keys (see runtime/relational/key.h), and the operators that take rows whose first field is one.
#pragma once

#include "frontend/lowering/step.h"

namespace ktrc::frontend {

using KeyCode = FunctionRef<ir::Ref(StageBuilder &)>;

/// A field for a value that only passes between the nodes of one step.
Field unnamed(StageBuilder &b, ir::Ref value);
/// The fields of `b.row` that the `<name>` of each `<field>` in the list names.
std::vector<Field> listedFields(StageBuilder &b, const Setting &list);

/// A Binary that orders rows as Kettle compares these fields, by their direction, case and collator.
ir::Ref makeKey(StageBuilder &b, const std::vector<Field> &fields);
/// One that is equal where Kettle's hash tables find the fields equal: case and a BigNumber's scale count.
ir::Ref makeIdentityKey(StageBuilder &b, std::vector<Field> fields);
/// The field as one of `like`'s type, which compares in its way.
Field comparedAs(StageBuilder &b, const Field &field, const FieldMeta &like);
/// Whether the row is the first, or its key differs from that of the row before.
ir::Ref startsRun(StageBuilder &b, ir::Ref key);

/// Puts a key in front of `b.row`, which the code may change.
Rows withKey(Step &step, const Rows &rows, KeyCode code);
/// Drops leading fields from `b.row`.
void dropFields(StageBuilder &b, size_t count);
/// Drops leading fields, and gives those that remain names that do not clash.
void renameClashes(StageBuilder &b, size_t dropped = 0);

/// A stable sort. The rows keep their keys.
Rows sortByKey(Step &step, const Rows &keyed, const std::string &folder = {});
/// Gives whether the table has the row's key, the row's other fields, and those of the table's last match.
Rows lookUp(Step &step, const Rows &table, const Rows &keyed);
/// Gives the fields past the key of each input. See merge_join_rows.cpp for the settings.
Rows mergeJoin(Step &step, const std::vector<Rows> &keyed, Attr settings);
/// One row for each run of a key: the key, and for each further field its aggregate (see aggregate.h).
Rows foldRuns(Step &step, const Rows &keyed, const Attr &aggregates, bool givesRowForNone = false);
/// The last row of each key, in the keys' order.
Rows lastOfEachKey(Step &step, const Rows &keyed);

} // namespace ktrc::frontend
