// Copy rows to result.
#include "frontend/lowering/step.h"
#include "frontend/steps/job/result_fields.h"

namespace ktrc::frontend {

static void lowerRowsToResult(Step &step) {
  step.transform([&](StageBuilder &b) {
    ResultRow row(b);
    ir::Ref block = b.once([&] { return b.call("result.start_rows", {b.settings(row.fields)}); });
    row.valuesAndTexts.insert(row.valuesAndTexts.begin(), block);
    b.call("result.add_row", row.valuesAndTexts);
    b.atFinish([&] { b.call("result.publish_rows", {b.currentStep(), block}); });
  });
}
KTRC_STEP(RowsToResult, lowerRowsToResult);

} // namespace ktrc::frontend
