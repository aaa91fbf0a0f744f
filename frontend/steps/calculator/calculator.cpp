// Calculator: adds one field for each row of its table. Later rows can read the fields of earlier ones.
#include "frontend/steps/calculator/calculator.h"

#include "runtime/base/ascii.h"

#include <fmt/core.h>

namespace ktrc::frontend {

std::span<const CalculatorFunction> allCalculatorFunctions();
KTRC_DEFINE_TABLE(allCalculatorFunctions, ktrc_calculator_functions, CalculatorFunction)

static constexpr std::array<std::string_view, 3> operandTags = {"field_a", "field_b", "field_c"};

ir::Ref Calculation::refuse(size_t operand) const {
  if (typeOf(operand) != Type::Void) {
    settings[operandTags[operand]].error(
        "type-mismatch", fmt::format("applies {} to the {} field `{}`, which it does not work on",
                                     settings["calc_type"].text(), kettleTypeName(typeOf(operand)),
                                     operands[operand].meta.name));
  }
  return builder.null(target.storedType());
}

static const CalculatorFunction *findFunction(const Setting &setting) {
  std::string name = setting.text();
  std::vector<std::string> names;
  for (const CalculatorFunction &function : allCalculatorFunctions()) {
    if (equalsIgnoringAsciiCase(function.name, name))
      return &function;
    names.emplace_back(function.name);
  }
  if (!name.empty() && name != "-") {
    setting.error("unsupported-function", fmt::format("uses the function {}, which ktrc does not know{}",
                                                      name, didYouMean(name, names)));
  }
  return nullptr;
}

static FieldMeta readTarget(const Step &step, const Setting &row, const CalculatorFunction *function) {
  FieldMeta meta = step.newField(row["field_name"].text(), readType(row["value_type"]));
  meta.length = static_cast<int>(row["value_length"].integer(-1));
  meta.precision = static_cast<int>(row["value_precision"].integer(-1));
  meta.mask = row["conversion_mask"].text();
  meta.defaultMaskOf = Type::Void;
  meta.decimalSymbol = row["decimal_symbol"].text();
  meta.groupingSymbol = row["grouping_symbol"].text();
  meta.currencySymbol = row["currency_symbol"].text();
  // Files from before the step had masks.
  if (!row["conversion_mask"].exists() && (meta.type == Type::Integer || meta.type == Type::Number)) {
    meta.mask = meta.type == Type::Integer ? "0" : "0.0";
    meta.decimalSymbol = row["decimal_symbol"].textOr(".");
    meta.groupingSymbol = row["grouping_symbol"].textOr(",");
  }
  if (meta.name.empty())
    row["field_name"].error("missing-setting", "has a calculation with no name for its new field");
  if (meta.type == Type::Void && function) {
    meta.type = function->defaultType;
    if (meta.type == Type::Void)
      row["value_type"].error("missing-setting", fmt::format("needs a value type for field `{}`", meta.name));
  }
  checkMask(row["conversion_mask"], meta.mask, meta.type);
  return meta;
}

static Field calculate(StageBuilder &b, const Setting &row, bool failIfNoFile) {
  const CalculatorFunction *function = findFunction(row["calc_type"]);
  Calculation calculation{b, row, readTarget(b.step, row, function), {}, failIfNoFile};
  for (size_t i = 0; i < operandTags.size(); ++i) {
    Setting name = row[operandTags[i]];
    bool isUsed = !name.text().empty() || (function && i < function->requiredOperands);
    // A constant has its text where the others name field A.
    calculation.operands[i] = isUsed && function && function->requiredOperands > 0
                                  ? materialize(b, b.field(name))
                                  : Field{{.type = Type::Void}, b.null(Type::String)};
  }
  const FieldMeta &target = calculation.target;
  if (!function)
    return {target, b.null(target.storedType())};

  Field result{target, function->lower(calculation)};
  result.meta.type = b.typeOf(result.value);
  result.meta.length = -1;
  return {target, result.meta.type == target.type ? result.value : convertTo(b, result, target)};
}

static void lowerCalculator(Step &step) {
  bool failIfNoFile = step["failIfNoFile"].flag();
  step.transform([&](StageBuilder &b) {
    Row kept = b.row;
    for (const Setting &row : step.settings().all("calculation")) {
      Field field = calculate(b, row, failIfNoFile);
      b.row.add(field.meta, field.value);
      if (!row["remove"].flag())
        kept.add(field.meta, field.value);
    }
    b.row = std::move(kept);
  });
}
KTRC_STEP(Calculator, lowerCalculator);

} // namespace ktrc::frontend
