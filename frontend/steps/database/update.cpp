// Update.
#include "frontend/steps/database/keyed_step.h"

namespace ktrc::frontend {

static void lowerUpdate(Step &step) {
  Attr settings =
      writerSettings(step, step["lookup"]["schema"], step["lookup"]["table"], step["commit"], "1");
  // Rows are always sent in batches, in a way that keeps each row's outcome.
  step.settings().ignore({"use_batch"});
  OperatorInput input = gatherOperands(
      step, settings,
      [&](OperandList &operands) {
        settings.set("key", operands.addLookupKey());
        addMergedValues(operands, settings, false, true);
      },
      "UPD001");
  settings.set("operation", "update").set("searches", !step["skip_lookup"].flag());
  FieldMeta flag = step.newField(step["ignore_flag_field"].text(), Type::Boolean);
  if (step["error_ignored"].flag())
    return step.output(
        addRowOperator(step, "db.merge", settings.set("ifMissing", "pass"), input, {flag}, "UPD001"));
  step.output(step.map(mergeExisting(step, settings, input, "UPD001"), [&](StageBuilder &b) {
    if (!flag.name.empty())
      b.row.add(flag, b.boolean(true));
  }));
}
KTRC_STEP(Update, lowerUpdate);

} // namespace ktrc::frontend
