// Blocking step, which waits for the end of its input, and Block this step until steps finish.
#include "frontend/steps/rows/row_state.h"
#include "runtime/rows/setting_numbers.h"

namespace ktrc::frontend {

static void lowerBlockingStep(Step &step) {
  step.settings().ignore({"directory", "prefix", "cache_size", "compress"});
  if (step["pass_all_rows"].flag())
    return step.output(
        step.addOperator("rows.buffer", Attr::dict({}), {{step.input(), 0, true}}, {{{}, {0}}}).front());
  step.transform([&](StageBuilder &b) {
    RowCount seen(b);
    KeptRow last(b, b.input);
    seen.next();
    last.set(b.input);
    b.atFinish([&] { b.when(seen.isPositive(), [&] { b.emitRow(last.get()); }); });
  });
}
KTRC_STEP(BlockingStep, lowerBlockingStep);

static void lowerBlockUntilStepsFinish(Step &step) {
  std::vector<Setting> awaited = step["steps"].all("step");
  if (awaited.empty())
    step["steps"].error("missing-setting", "lists no step to wait for");
  Rows rows = step.input();
  for (const Setting &other : awaited)
    rows = step.afterStep(rows, other["name"], parseWholeNumber(other["CopyNr"].text()).value_or(0));
  step.output(rows);
}
KTRC_STEP(BlockUntilStepsFinish, lowerBlockUntilStepsFinish);

} // namespace ktrc::frontend
