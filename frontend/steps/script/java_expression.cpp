// User Defined Java Expression: computes fields, each of which the later expressions see.
#include "frontend/java/expression.h"
#include "frontend/project.h"

namespace ktrc::frontend {
namespace {

struct Formula {
  const janino::Class *scope = nullptr;
  /// As declared, even if it replaces a field.
  FieldMeta result;
  std::optional<size_t> replaced;
};

} // namespace

static void compute(StageBuilder &b, janino::Program &program, janino::Facts &facts,
                    const std::vector<Formula> &formulas) {
  size_t next = b.row.fields.size();
  for (const Formula &formula : formulas)
    if (!formula.replaced)
      b.row.add(formula.result, b.null(formula.result.storedType()));
  for (const Formula &formula : formulas) {
    ir::Ref value = janino::evaluateOnRow(b, program, facts, *formula.scope, formula.result);
    Field &field = b.row.fields[formula.replaced ? *formula.replaced : next++];
    // A replaced field keeps its type and mask.
    field.meta = janino::eager(field.meta);
    field.meta.length = formula.result.length;
    field.meta.precision = formula.result.precision;
    field.meta.origin = formula.result.origin;
    field.value = janino::Compiler(b, program, facts)
                      .fieldValue({&java::fieldType(formula.result.type), value}, field.meta);
  }
}

static void lowerJavaExpression(Step &step) {
  janino::Program program;
  Layout input = step.input().layout;
  std::vector<Formula> formulas;
  bool isSound = true;
  for (const Setting &setting : step.settings().all("formula")) {
    Formula &formula = formulas.emplace_back();
    formula.result = step.newField(setting["field_name"].text(), readType(setting["value_type"]));
    formula.result.length = static_cast<int>(setting["value_length"].integer(-1));
    formula.result.precision = static_cast<int>(setting["value_precision"].integer(-1));
    if (formula.result.name.empty())
      setting["field_name"].error("missing-setting", "has an expression with no field name");
    if (!setting["replace_field"].text().empty())
      formula.replaced = findField(input, setting["replace_field"]);
    Setting code = setting["formula_string"];
    isSound &= janino::reportingErrors([&] { formula.scope = &program.addExpression(code, code.text()); });
  }
  program.resolve();
  step.hasErrorHop();

  janino::Facts facts;
  auto write = [&](StageBuilder &b) { compute(b, program, facts, formulas); };
  if (!isSound || step.inputIsUnknown() || !janino::settle(step, input, facts, write))
    return;
  step.project().remark(step.name(), step.settings().location(), "runs as native code");
  step.transform("UJE001", write);
}
KTRC_STEP(Janino, lowerJavaExpression);

} // namespace ktrc::frontend
