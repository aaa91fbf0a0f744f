// Filter rows: passes the rows that meet a condition, or sends them to one step and the others to another.
#include "frontend/lowering/values.h"
#include "frontend/steps/flow/targets.h"

namespace ktrc::frontend {

static void lowerFilterRows(Step &step) {
  Setting trueTarget = step["send_true_to"], falseTarget = step["send_false_to"];
  bool hasTrueTarget = namesStep(step, trueTarget), hasFalseTarget = namesStep(step, falseTarget);
  Rows refused;
  Rows accepted = step.map(step.input(), [&](StageBuilder &b) {
    b.when(
        evaluateCondition(b, step["compare"]["condition"]),
        [&] {
          if (hasTrueTarget || !hasFalseTarget)
            b.emitRow();
        },
        [&] {
          if (hasFalseTarget)
            b.emitTo(refused, b.row);
        });
  });
  if (hasTrueTarget)
    step.outputTo(trueTarget, accepted);
  if (hasFalseTarget)
    step.outputTo(falseTarget, refused);
  if (!hasTrueTarget && !hasFalseTarget)
    step.output(accepted);
}
KTRC_STEP(FilterRows, lowerFilterRows);

} // namespace ktrc::frontend
