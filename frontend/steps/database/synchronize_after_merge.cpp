// Synchronize after merge.
#include "frontend/steps/database/keyed_step.h"

#include <fmt/core.h>

namespace ktrc::frontend {

static size_t addRequiredText(OperandList &operands, const Setting &name, std::string_view meaning) {
  StageBuilder &b = operands.b;
  Field text = textOperand(b, b.field(name));
  b.when(b.call("value.is_null", {text.value}), [&] {
    b.call("run.fail",
           {b.string(fmt::format("the field [{}], which names the {}, is empty", name.text(), meaning))});
  });
  return operands.add(text);
}

static void lowerSynchronizeAfterMerge(Step &step) {
  Attr settings =
      writerSettings(step, step["lookup"]["schema"], step["lookup"]["table"], step["commit"], "1");
  // Rows are always sent in batches, in a way that keeps each row's outcome.
  step.settings().ignore({"use_batch", "tablename_field"});
  OperatorInput input = gatherOperands(step, settings, [&](OperandList &operands) {
    settings.set("key", operands.addLookupKey());
    addMergedValues(operands, settings, true, true);
    settings.set("operationOperand", addRequiredText(operands, step["operation_order_field"], "operation"));
    if (step["tablename_in_field"].flag())
      settings.set("tableOperand", addRequiredText(operands, step["tablename_field"], "table"));
  });
  settings.set("insertOn", step["order_insert"].text())
      .set("updateOn", step["order_update"].text())
      .set("deleteOn", step["order_delete"].text())
      .set("searches", step["perform_lookup"].flag());
  step.output(mergeExisting(step, settings, input, "SUYNC001"));
}
KTRC_STEP(SynchronizeAfterMerge, lowerSynchronizeAfterMerge);

} // namespace ktrc::frontend
