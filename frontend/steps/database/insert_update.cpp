// Insert / update.
#include "frontend/steps/database/keyed_step.h"

namespace ktrc::frontend {

static void lowerInsertUpdate(Step &step) {
  Attr settings =
      writerSettings(step, step["lookup"]["schema"], step["lookup"]["table"], step["commit"], "1");
  OperatorInput input = gatherOperands(
      step, settings,
      [&](OperandList &operands) {
        settings.set("key", operands.addLookupKey());
        addMergedValues(operands, settings, true, !step["update_bypassed"].flag());
      },
      "ISU001");
  settings.set("operation", "update").set("searches", true).set("ifMissing", "insert");
  step.output(
      addRowOperator(step, "db.merge", settings, input, {step.newField("", Type::Boolean)}, "ISU001"));
}
KTRC_STEP(InsertUpdate, lowerInsertUpdate);

} // namespace ktrc::frontend
