// Java filter: passes the rows for which an expression is true, or sends them to one step and the others to
// another.
#include "frontend/java/expression.h"
#include "frontend/project.h"
#include "frontend/steps/flow/targets.h"

namespace ktrc::frontend {

static void lowerJavaFilter(Step &step) {
  Setting trueTarget = step["send_true_to"], falseTarget = step["send_false_to"],
          condition = step["condition"];
  bool choosesTargets = namesStep(step, trueTarget);
  if (choosesTargets != namesStep(step, falseTarget))
    return (choosesTargets ? falseTarget : trueTarget)
        .error("missing-setting", "needs a step for both the true and the false rows, or for neither");
  size_t deferralsBefore = step.project().lowering->deferrals;
  std::string text = step.resolved(condition);
  if (step.project().lowering->deferrals != deferralsBefore)
    return;

  janino::Program program;
  janino::Facts facts;
  const janino::Class *scope = nullptr;
  auto test = [&](StageBuilder &b) {
    ir::Ref result =
        janino::evaluateOnRow(b, program, facts, *scope, step.newField("condition", Type::Boolean));
    emitNullCheck(b, result, "the condition");
    return result;
  };
  if (!janino::reportingErrors([&] { scope = &program.addExpression(condition, text); }))
    return;
  program.resolve();
  if (step.inputIsUnknown() || !janino::settle(step, step.input().layout, facts, test))
    return;
  step.project().remark(step.name(), condition.location(), "runs as native code");

  Rows refused;
  Rows accepted = step.map(step.input(), [&](StageBuilder &b) {
    b.when(
        test(b), [&] { b.emitRow(); },
        [&] {
          if (choosesTargets)
            b.emitTo(refused, b.row);
        });
  });
  if (!choosesTargets)
    return step.output(accepted);
  step.outputTo(trueTarget, accepted);
  step.outputTo(falseTarget, refused);
}
KTRC_STEP(JavaFilter, lowerJavaFilter);

} // namespace ktrc::frontend
