// Sample rows: keeps the rows whose numbers are listed.
#include "frontend/steps/rows/row_state.h"

namespace ktrc::frontend {

static void lowerSampleRows(Step &step) {
  step.transform([&](StageBuilder &b) {
    ir::Ref ranges = b.once(
        [&] { return b.call("ranges.parse", {b.currentStep(), b.expanded(step["linesrange"].text())}); });
    ir::Ref number = RowCount(b).next();
    if (Setting name = step["linenumfield"]; !name.text().empty()) {
      FieldMeta &field = addNamedField(b, b.row, name, number);
      field.length = 10;
      field.precision = 0;
    }
    b.when(b.call("ranges.contain", {ranges, number}), [&] { b.emitRow(); });
  });
}
KTRC_STEP(SampleRows, lowerSampleRows);

} // namespace ktrc::frontend
