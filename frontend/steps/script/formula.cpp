// Formula: adds or replaces fields with the results of spreadsheet-like expressions.
#include "frontend/formula/lowering.h"
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"

#include <fmt/core.h>

namespace ktrc::frontend {

/// The result becomes the field's type by Kettle's conversions, not the formula language's.
static ir::Ref storeAs(formula::Lowering &lowering, const formula::Operand &result, const FieldMeta &target,
                       const formula::Expression &expression) {
  StageBuilder &b = lowering.b;
  if (result.type == Type::Void || target.type == Type::Void)
    return b.null(target.storedType());
  if (result.type != target.type && (result.type == Type::Boolean || result.type == Type::Binary)) {
    // Kettle finds this out from the first row, which may never take the branch that gives it.
    b.call("run.fail",
           {b.string(fmt::format("the formula of field '{}' gives a {}, so declare the field as one",
                                 target.name, kettleTypeName(result.type)))});
    return b.null(target.type);
  }
  Type type = result.standsForDecimal && target.type != Type::Integer ? Type::BigNumber : result.type;
  ir::Ref value = type == result.type ? result.value : lowering.convert(result, type, expression);
  return convertTo(b, {b.step.newField(target.name, type), value}, target);
}

static void lowerFormula(Step &step) {
  step.transform([&](StageBuilder &b) {
    formula::Lowering lowering(b);
    for (const Setting &item : step.settings().all("formula")) {
      FieldMeta meta = step.newField(item["field_name"].text(), readType(item["value_type"]));
      if (meta.name.empty())
        item["field_name"].error("bad-setting", "has a formula with no field name");
      std::optional<size_t> replaced;
      if (!item["replace_field"].text().empty() && (replaced = b.row.find(item["replace_field"])))
        meta = materialize(b, b.row.fields[*replaced]).meta;
      meta.length = static_cast<int>(item["value_length"].integer(-1));
      meta.precision = static_cast<int>(item["value_precision"].integer(-1));
      meta.origin = step.name();

      ir::Ref value = b.null(meta.storedType());
      if (std::optional<formula::Expression> expression = formula::parse(item["formula_string"]))
        value = lowering.lower(*expression, [&](const formula::Operand &result) {
          return storeAs(lowering, result, meta, *expression);
        });
      if (replaced)
        b.row.fields[*replaced] = {meta, value};
      else
        b.row.add(meta, value);
    }
  });
}
KTRC_STEP(Formula, lowerFormula);

} // namespace ktrc::frontend
