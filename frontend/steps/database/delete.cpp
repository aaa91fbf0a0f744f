// Delete.
#include "frontend/steps/database/keyed_step.h"

namespace ktrc::frontend {

static void lowerDelete(Step &step) {
  Attr settings =
      writerSettings(step, step["lookup"]["schema"], step["lookup"]["table"], step["commit"], "1");
  OperatorInput input = gatherOperands(
      step, settings, [&](OperandList &operands) { settings.set("key", operands.addLookupKey()); }, "DEL001");
  settings.set("operation", "delete");
  step.output(
      addRowOperator(step, "db.merge", settings, input, {step.newField("", Type::Boolean)}, "DEL001"));
}
KTRC_STEP(Delete, lowerDelete);

} // namespace ktrc::frontend
