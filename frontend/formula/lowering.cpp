#include "frontend/formula/lowering.h"

#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"
#include "runtime/number/big_number.h"

#include <fmt/core.h>

namespace ktrc::frontend::formula {

using ir::Ref;

static bool isIf(const Expression &expression) {
  return expression.kind == Expression::Kind::Call && expression.text == "if";
}

Ref Lowering::zone() {
  if (defaultZone == Ref::None)
    defaultZone = b.once([&] { return b.call("date.zone", {b.string("")}); });
  return defaultZone;
}

Ref Lowering::decimal(int64_t value) { return b.call("big.of_integer", {b.integer(value)}); }

Operand Lowering::refuse(const Expression &where, std::string_view id, std::string_view message) {
  b.step.settings().diagnostics().error(where.location, id, message);
  return {Type::Void, b.null(Type::String)};
}

Ref Lowering::lower(const Expression &expression, Conversion conversion) {
  return isIf(expression) ? lowerIf(expression, conversion) : conversion(lower(expression));
}

Ref Lowering::lowerAs(const Expression &expression, Type type) {
  return lower(expression, [&](const Operand &operand) { return convert(operand, type, expression); });
}

Ref Lowering::lowerIf(const Expression &call, Conversion conversion) {
  if (call.arguments.size() < 2 || call.arguments.size() > 3)
    return conversion(refuse(call, "bad-formula", "calls IF with other than 2 or 3 arguments"));
  Ref condition = lowerAs(call.arguments[0], Type::Boolean);
  return b.choose(
      condition, [&] { return lower(call.arguments[1], conversion); },
      [&] {
        return b.choose(
            b.call("value.is_null", {condition}),
            [&] { return conversion({Type::Void, b.null(Type::String)}); },
            [&] {
              return call.arguments.size() == 3 ? lower(call.arguments[2], conversion)
                                                : conversion({Type::Boolean, b.boolean(false)});
            });
      });
}

Operand Lowering::lower(const Expression &expression) {
  switch (expression.kind) {
  case Expression::Kind::Text:
    return {Type::String, b.string(expression.text)};
  case Expression::Kind::Number:
    return lowerNumber(expression);
  case Expression::Kind::Field:
    return lowerField(expression);
  case Expression::Kind::Call:
    break;
  }
  if (!isIf(expression))
    return lowerCall(*this, expression);
  // The branches are lowered once, where no row goes, to learn their types.
  Type common = Type::Void;
  b.when(b.boolean(false), [&] {
    lowerIf(expression, [&](const Operand &branch) {
      if (branch.type != Type::Void && branch.type != common)
        common = common == Type::Void                                    ? branch.type
                 : common == Type::String || branch.type == Type::String ? Type::String
                                                                         : Type::BigNumber;
      return b.boolean(false);
    });
  });
  common = common == Type::Void ? Type::String : common == Type::Integer ? Type::BigNumber : common;
  return {common, lowerAs(expression, common)};
}

Operand Lowering::lowerNumber(const Expression &literal) {
  Arena arena;
  std::optional<BigNumber> number = big::parse(arena, arena.copy(literal.text));
  if (!number)
    return refuse(literal, "bad-formula", fmt::format("has the bad number `{}` in a formula", literal.text));
  return {Type::BigNumber, b.constant(Type::BigNumber, Value::ofText(number->encoded))};
}

Operand Lowering::lowerField(const Expression &reference) {
  std::optional<size_t> position = b.row.indexOf(reference.text);
  if (!position) {
    std::vector<std::string> names;
    for (const Field &field : b.row.fields)
      names.push_back(field.meta.name);
    return refuse(reference, "unknown-field",
                  fmt::format("reads field `{}`, which its input lacks{}", reference.text,
                              didYouMean(reference.text, names)));
  }
  const Field &field = b.row.fields[*position];
  if (field.meta.type == Type::Void)
    return {Type::Void, field.value};
  Type type = field.meta.type == Type::Timestamp ? Type::Date : field.meta.type;
  return {type, valueAs(b, field, type)};
}

Ref Lowering::convert(const Operand &operand, Type type, const Expression &where) {
  auto [from, value, standsForDecimal] = operand;
  if (from == Type::Void)
    return b.null(type);
  if (from == type && type != Type::Integer)
    return value;
  if (from == Type::Binary || (from == Type::Date && type == Type::String)) {
    refuse(where, "unsupported-formula",
           from == Type::Date
               ? "uses a date as text in a formula; give it a mask with TEXT([date]; \"yyyy-MM-dd\")"
               : "computes with a Binary in a formula");
    return b.null(type);
  }
  auto asDecimal = [&] { return convert(operand, Type::BigNumber, where); };
  switch (type) {
  case Type::String:
    return from == Type::Boolean ? b.call("formula.logical_text", {value})
                                 : javaText(b, {b.step.newField("", from), value});
  case Type::Boolean:
    return from == Type::String ? b.call("formula.logical_of_text", {value})
                                : b.call("integer.to_boolean", {b.call("big.sign", {asDecimal()})});
  case Type::Integer:
    return b.call("formula.to_int",
                  {from == Type::Integer ? value : b.call("big.to_integer", {asDecimal()})});
  case Type::Number:
    return b.call("big.to_number", {asDecimal()});
  case Type::Date:
    return from == Type::String ? b.call("formula.date_of_text", {zone(), value})
                                : b.call("formula.date_of_serial", {zone(), asDecimal()});
  default:
    break;
  }
  switch (from) {
  case Type::String:
    return b.call("formula.number_of_text", {value});
  case Type::Number:
    return b.call("big.of_number", {value});
  case Type::Date:
    return b.call("formula.serial_of_date", {zone(), value});
  default:
    return b.call("big.of_integer", {b.callAs(Type::Integer, "value.reinterpret", {value})});
  }
}

} // namespace ktrc::frontend::formula
