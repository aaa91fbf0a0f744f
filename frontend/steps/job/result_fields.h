// Describes the fields of result rows to the runtime, which checks that writer and reader agree.
#pragma once

#include "frontend/lowering/stage_builder.h"

namespace ktrc::frontend {

Attr describeResultField(FieldMeta meta);

/// A stage's row, as the runtime's RowBlock takes it.
struct ResultRow {
  /// Also tells the project, whose later readers of result rows then expect these fields.
  explicit ResultRow(StageBuilder &b);

  Attr fields = Attr::list();
  /// Each field's value, followed by its text.
  std::vector<ir::Ref> valuesAndTexts;
};

} // namespace ktrc::frontend
