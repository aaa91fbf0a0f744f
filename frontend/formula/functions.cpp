// The functions and operators of formulas.
#include "frontend/formula/lowering.h"

#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend::formula {
namespace {

using ir::Ref;
using Arguments = std::span<const Expression>;
constexpr size_t any = SIZE_MAX;

/// A function that is one built-in. Its arguments are converted to that built-in's parameter types, and an
/// Object parameter is the time zone.
struct Plain {
  std::string_view name;
  std::string_view builtin;
  /// Stands in for a missing last argument.
  std::optional<int64_t> lastByDefault;
};

constexpr Plain plainFunctions[] = {{"+", "big.add"},
                                    {"*", "big.multiply"},
                                    {"/", "formula.divide"},
                                    {"^", "formula.power"},
                                    {"%", "formula.percent"},
                                    {"abs", "big.abs"},
                                    {"int", "formula.floor"},
                                    {"mod", "formula.modulo"},
                                    {"power", "formula.power"},
                                    {"sqrt", "formula.square_root"},
                                    {"even", "formula.even"},
                                    {"odd", "formula.odd"},
                                    {"iseven", "formula.is_even"},
                                    {"isodd", "formula.is_odd"},
                                    {"not", "boolean.not"},
                                    {"len", "string.length"},
                                    {"upper", "string.upper"},
                                    {"lower", "string.lower"},
                                    {"exact", "string.equal"},
                                    {"trim", "formula.trim"},
                                    {"clean", "formula.clean"},
                                    {"left", "formula.left", 1},
                                    {"right", "formula.right", 1},
                                    {"mid", "formula.middle"},
                                    {"find", "formula.find", 1},
                                    {"replace", "formula.replace"},
                                    {"rept", "formula.repeat"},
                                    {"substitute", "formula.substitute", INT64_MIN},
                                    {"urlencode", "formula.url_encode"},
                                    {"year", "date.year"},
                                    {"month", "date.month"},
                                    {"day", "date.day_of_month"},
                                    {"hour", "date.hour"},
                                    {"minute", "date.minute"},
                                    {"second", "date.second"},
                                    {"weekday", "formula.weekday", 1},
                                    {"date", "formula.date"},
                                    {"datevalue", "date.start_of_day"},
                                    {"days", "formula.days"},
                                    {"datedif", "formula.date_difference"},
                                    {"now", "date.now"}};

bool checkArity(Lowering &l, const Expression &call, size_t fewest, size_t most) {
  size_t count = call.arguments.size();
  if (count < fewest || count > most)
    l.refuse(call, "bad-formula",
             fmt::format("gives {} arguments to `{}`, which takes {} {}", count, call.text,
                         fewest == most   ? "exactly"
                         : count < fewest ? "at least"
                                          : "at most",
                         count < fewest ? fewest : most));
  return count >= fewest && count <= most;
}

Operand lowerPlain(Lowering &l, const Expression &call, const Plain &function) {
  const Builtin &builtin = *findBuiltin(function.builtin);
  size_t count = builtin.parameters.size() - std::ranges::count(builtin.parameters, Type::Object);
  if (!checkArity(l, call, count - function.lastByDefault.has_value(), count))
    return {Type::Void, l.b.null(Type::String)};
  std::vector<Ref> values;
  for (auto argument = call.arguments.begin(); Type type : builtin.parameters)
    values.push_back(type == Type::Object               ? l.zone()
                     : argument == call.arguments.end() ? l.b.integer(*function.lastByDefault)
                                                        : l.lowerAs(*argument++, type));
  return {builtin.result, l.b.call(function.builtin, values), builtin.result == Type::Integer};
}

Ref combine(Lowering &l, Arguments arguments, std::string_view builtin) {
  Ref result = l.lowerAs(arguments.front(), Type::BigNumber);
  for (const Expression &argument : arguments.subspan(1))
    result = l.b.call(builtin, {result, l.lowerAs(argument, Type::BigNumber)});
  return result;
}

Operand minus(Lowering &l, const Expression &call) {
  if (call.arguments.size() == 2)
    return {Type::BigNumber, combine(l, call.arguments, "big.subtract")};
  return {Type::BigNumber,
          l.b.call("big.subtract", {l.decimal(0), l.lowerAs(call.arguments[0], Type::BigNumber)})};
}

Operand aggregate(Lowering &l, const Expression &call) {
  Ref result = combine(l, call.arguments,
                       call.text == "min"   ? "formula.least"
                       : call.text == "max" ? "formula.greatest"
                                            : "big.add");
  if (call.text == "average")
    result = l.b.call("formula.divide", {result, l.decimal(static_cast<int64_t>(call.arguments.size()))});
  return {Type::BigNumber, result};
}

Operand concatenate(Lowering &l, const Expression &call) {
  std::vector<Ref> parts;
  for (const Expression &argument : call.arguments)
    parts.push_back(l.lowerAs(argument, Type::String));
  Ref complete = l.b.boolean(true);
  for (Ref part : parts)
    complete = l.b.call("boolean.and", {complete, l.b.call("value.is_present", {part})});
  return {Type::String, l.b.choose(
                            complete, [&] { return l.b.call("string.concat", parts); },
                            [&] { return l.b.null(Type::String); })};
}

/// Below, at or above zero.
Ref compare(Lowering &l, const Expression &left, const Expression &right) {
  StageBuilder &b = l.b;
  Operand first = l.lower(left), second = l.lower(right);
  auto both = [&](Type type) {
    return std::vector{l.convert(first, type, left), l.convert(second, type, right)};
  };
  if (first.type == Type::Date && second.type == Type::Date)
    return b.call("integer.compare", {b.callAs(Type::Integer, "value.reinterpret", {first.value}),
                                      b.callAs(Type::Integer, "value.reinterpret", {second.value})});
  if ((first.type == Type::String) == (second.type == Type::String))
    return first.type == Type::String ? b.call("string.compare", both(Type::String))
                                      : b.call("big.compare", both(Type::BigNumber));
  auto [text, other] = first.type == Type::String ? std::pair(first, second) : std::pair(second, first);
  if (other.type == Type::Date)
    return b.call("big.compare", {l.convert({Type::Date, both(Type::Date)[0]}, Type::BigNumber, left),
                                  l.convert({Type::Date, both(Type::Date)[1]}, Type::BigNumber, right)});
  return b.choose(
      b.call("formula.is_numeric", {text.value}),
      [&] { return b.call("big.compare", both(Type::BigNumber)); },
      [&] { return b.call("string.compare", both(Type::String)); });
}

Operand comparison(Lowering &l, const Expression &call) {
  StageBuilder &b = l.b;
  std::vector<Ref> sides = {compare(l, call.arguments[0], call.arguments[1]), b.integer(0)};
  if (call.text.starts_with('>'))
    std::swap(sides[0], sides[1]);
  Ref holds = b.call(call.text == "=" || call.text == "<>" ? "integer.equal"
                     : call.text.ends_with('=')            ? "integer.less_or_equal"
                                                           : "integer.less",
                     sides);
  return {Type::Boolean, call.text == "<>" ? b.call("boolean.not", {holds}) : holds};
}

/// Stops at the first argument that is null or decides the result.
Operand connective(Lowering &l, const Expression &call) {
  StageBuilder &b = l.b;
  Ref result = b.variable(b.boolean(call.text == "and"));
  for (const Expression &argument : call.arguments) {
    Ref sofar = b.get(result);
    b.when(call.text == "and" ? sofar : b.call("boolean.not", {sofar}),
           [&] { b.set(result, l.lowerAs(argument, Type::Boolean)); });
  }
  return {Type::Boolean, b.get(result)};
}

Operand exclusiveOr(Lowering &l, const Expression &call) {
  return {Type::Boolean, l.b.call("formula.is_odd", {combine(l, call.arguments, "big.add")})};
}

Operand isMissing(Lowering &l, const Expression &call) {
  return {Type::Boolean, l.lower(call.arguments[0], [&](const Operand &operand) {
            return l.b.call("value.is_null", {operand.value});
          })};
}

Operand isOfType(Lowering &l, const Expression &call) {
  Ref matches = l.lower(call.arguments[0], [&](const Operand &operand) {
    bool isText = operand.type == Type::String, isLogical = operand.type == Type::Boolean;
    bool wanted = call.text == "isnumber"    ? !isText && !isLogical
                  : call.text == "islogical" ? isLogical
                                             : isText;
    return wanted ? l.b.call("value.is_present", {operand.value}) : l.b.boolean(false);
  });
  return {Type::Boolean, call.text == "isnontext" ? l.b.call("boolean.not", {matches}) : matches};
}

Operand isError(Lowering &l, const Expression &call) {
  Ref failed = l.b.variable(l.b.boolean(false));
  l.b.attempt(
      [&] {
        Ref isNull = isMissing(l, call).value;
        if (call.text == "iserror")
          l.b.set(failed, isNull);
      },
      [&](Ref) { l.b.set(failed, l.b.boolean(true)); });
  return {Type::Boolean, l.b.get(failed)};
}

Operand constant(Lowering &l, const Expression &call) {
  return call.text == "na" ? Operand{Type::Void, l.b.null(Type::String)}
                           : Operand{Type::Boolean, l.b.boolean(call.text == "true")};
}

Operand today(Lowering &l, const Expression &call) {
  Ref day = l.b.call("date.start_of_day", {l.zone(), l.b.call("date.now")});
  return {Type::Date, l.b.call("date.add_days", {l.zone(), day, l.b.integer(call.text == "today" ? 0 : -1)})};
}

Operand value(Lowering &l, const Expression &call) {
  return {Type::BigNumber, l.lowerAs(call.arguments[0], Type::BigNumber)};
}

Operand text(Lowering &l, const Expression &call) {
  if (call.arguments.size() == 1)
    return {Type::String, l.lowerAs(call.arguments[0], Type::String)};
  const Expression &mask = call.arguments[1];
  if (mask.kind != Expression::Kind::Text)
    return l.refuse(mask, "unsupported-formula",
                    "gives TEXT a mask that is not a literal, which ktrc does not support");
  return {Type::String, l.lower(call.arguments[0], [&](const Operand &operand) {
            if (operand.type == Type::String || operand.type == Type::Boolean)
              return l.convert(operand, Type::String, call);
            FieldMeta meta =
                l.b.step.newField("TEXT", operand.type == Type::Date ? Type::Date : Type::BigNumber);
            meta.mask = mask.text;
            return valueAs(l.b, {meta, l.convert(operand, meta.type, call)}, Type::String);
          })};
}

struct Special {
  std::string_view name;
  Operand (*lower)(Lowering &, const Expression &);
  size_t fewest;
  size_t most;
};

constexpr Special specialFunctions[] = {{"-", minus, 1, 2},
                                        {"&", concatenate, 2, 2},
                                        {"concatenate", concatenate, 1, any},
                                        {"=", comparison, 2, 2},
                                        {"<>", comparison, 2, 2},
                                        {"<", comparison, 2, 2},
                                        {"<=", comparison, 2, 2},
                                        {">", comparison, 2, 2},
                                        {">=", comparison, 2, 2},
                                        {"sum", aggregate, 1, any},
                                        {"min", aggregate, 1, any},
                                        {"max", aggregate, 1, any},
                                        {"average", aggregate, 1, any},
                                        {"and", connective, 1, any},
                                        {"or", connective, 1, any},
                                        {"xor", exclusiveOr, 1, any},
                                        {"isblank", isMissing, 1, 1},
                                        {"isna", isMissing, 1, 1},
                                        {"iserr", isError, 1, 1},
                                        {"iserror", isError, 1, 1},
                                        {"istext", isOfType, 1, 1},
                                        {"isnontext", isOfType, 1, 1},
                                        {"isnumber", isOfType, 1, 1},
                                        {"islogical", isOfType, 1, 1},
                                        {"true", constant, 0, 0},
                                        {"false", constant, 0, 0},
                                        {"na", constant, 0, 0},
                                        {"today", today, 0, 0},
                                        {"yesterday", today, 0, 0},
                                        {"value", value, 1, 1},
                                        {"text", text, 1, 2}};

} // namespace

Operand lowerCall(Lowering &l, const Expression &call) {
  if (const Plain *found = std::ranges::find(plainFunctions, call.text, &Plain::name);
      found != std::end(plainFunctions))
    return lowerPlain(l, call, *found);
  if (const Special *found = std::ranges::find(specialFunctions, call.text, &Special::name);
      found != std::end(specialFunctions))
    return checkArity(l, call, found->fewest, found->most) ? found->lower(l, call)
                                                           : Operand{Type::Void, l.b.null(Type::String)};
  std::vector<std::string> names = {"if"};
  for (const Plain &function : plainFunctions)
    names.emplace_back(function.name);
  for (const Special &function : specialFunctions)
    names.emplace_back(function.name);
  return l.refuse(call, "unsupported-formula",
                  fmt::format("calls the formula function `{}`, which ktrc does not have{}", call.text,
                              didYouMean(call.text, names)));
}

} // namespace ktrc::frontend::formula
