// What the two Excel writers share.
#pragma once

#include "frontend/lowering/step.h"

namespace ktrc::frontend {

struct SheetColumn {
  Attr settings;
  /// A packed cell.
  ir::Ref cell;
};

/// `declared` is the column's `<field>`, if the step lists any.
using ColumnMaker = FunctionRef<SheetColumn(StageBuilder &b, const Field &field, const Setting *declared)>;

/// The value as a cell of the matching kind. Without `keepsBooleans` a Boolean becomes text.
ir::Ref cellOf(StageBuilder &b, const Field &field, bool keepsBooleans);

/// Adds the settings that both steps spell alike to `settings`, writes the rows, and passes them on.
void writeSheet(Step &step, Attr settings, ColumnMaker makeColumn);

} // namespace ktrc::frontend
