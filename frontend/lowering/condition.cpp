// Kettle's conditions: comparisons of fields and constants, combined from left to right with no precedence.
#include "frontend/lowering/regexes.h"
#include "frontend/lowering/value_text.h"
#include "runtime/base/ascii.h"

#include <array>

namespace ktrc::frontend {

using ir::Ref;

namespace {

enum class Test : uint8_t {
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Regex,
  IsNull,
  IsNotNull,
  InList,
  Contains,
  StartsWith,
  EndsWith,
  Like,
  True,
};
constexpr std::array<std::string_view, 15> testNames = {
    "=",           "<>",      "<",        "<=",          ">",         ">=",   "REGEXP", "IS NULL",
    "IS NOT NULL", "IN LIST", "CONTAINS", "STARTS WITH", "ENDS WITH", "LIKE", "TRUE"};

enum class Join : uint8_t { None, Or, And, Not, OrNot, AndNot, Xor };
constexpr std::array<std::string_view, 7> joinNames = {"-", "OR", "AND", "NOT", "OR NOT", "AND NOT", "XOR"};

class Comparison {
public:
  Comparison(StageBuilder &b, Field left, Field right, bool rightIsConstant)
      : b(b), left(std::move(left)), right(std::move(right)), rightIsConstant(rightIsConstant) {}

  Ref evaluate(Test test) {
    switch (test) {
    case Test::Equal:
      return equalFields(b, left, right);
    case Test::NotEqual:
      return b.call("boolean.not", {equalFields(b, left, right)});
    case Test::Less:
      return ifLeftIsPresent([&] { return b.call("integer.less", {order(), b.integer(0)}); });
    case Test::LessOrEqual:
      return ifLeftIsPresent([&] { return b.call("integer.less_or_equal", {order(), b.integer(0)}); });
    case Test::Greater:
      return b.call("integer.less", {b.integer(0), order()});
    case Test::GreaterOrEqual:
      return b.call("integer.less_or_equal", {b.integer(0), order()});
    case Test::Regex:
    case Test::Like:
      return ifLeftIsPresent([&] { return matches(test == Test::Like); });
    case Test::InList:
      return isInList();
    case Test::Contains:
      return onTexts("string.contains");
    case Test::StartsWith:
      return onTexts("string.starts_with");
    case Test::EndsWith:
      return ifLeftIsPresent([&] { return onTexts("string.ends_with"); });
    case Test::IsNull:
      return isNullOrEmpty(b, left);
    default:
      return b.call("boolean.not", {isNullOrEmpty(b, left)});
    }
  }

private:
  Ref order() { return compareFields(b, left, right); }
  Ref orFalse(Ref value) { return b.call("value.or_else", {value, b.boolean(false)}); }
  Ref ifLeftIsPresent(ir::Builder::Expression code) { return b.both(evaluate(Test::IsNotNull), code); }
  /// Computes something from the right side alone: for a constant, only once.
  Ref fromRight(ir::Builder::Expression code) { return rightIsConstant ? b.once(code) : code(); }

  Ref onTexts(std::string_view builtin) {
    return orFalse(
        b.call(builtin, {compatibleText(b, left), fromRight([&] { return compatibleText(b, right); })}));
  }

  Ref matches(bool isLike) {
    Ref regex = fromRight([&] {
      Ref pattern = compatibleText(b, right);
      return b.call("regex.compile",
                    {isLike ? b.call("string.like_to_regex", {pattern}) : pattern, b.integer(0)});
    });
    return b.both(b.call("value.is_present", {regex}),
                  [&] { return orFalse(b.call("regex.matches", {regex, compatibleText(b, left)})); });
  }

  Ref isInList() {
    Ref list = fromRight([&] { return b.call("dictionary.of_list", {valueAs(b, right, Type::String)}); });
    return b.call("value.is_present", {b.call("dictionary.find", {list, compatibleText(b, left)})});
  }

  StageBuilder &b;
  Field left;
  Field right;
  bool rightIsConstant;
};

} // namespace

/// Spoon saves a constant in one fixed format, whatever its mask. Nothing if it is null.
static std::optional<Field> readConstant(StageBuilder &b, const Setting &value) {
  FieldMeta meta{.name = value["name"].textOr("constant"),
                 .type = readType(value["type"]),
                 .length = static_cast<int>(value["length"].integer(-1)),
                 .precision = static_cast<int>(value["precision"].integer(-1)),
                 .mask = value["mask"].text()};
  meta.defaultMaskOf = meta.type;
  std::string text = value["text"].text();
  if (value["isnull"].flag() || text.empty())
    return std::nullopt;
  if (meta.type == Type::String || meta.type == Type::Void)
    return Field{retyped(meta, Type::String), b.string(text)};
  FieldMeta saved{.name = meta.name, .decimalSymbol = ".", .groupingSymbol = "", .trim = Trim::Both};
  if (meta.type == Type::Date || meta.type == Type::Timestamp)
    saved.mask = meta.type == Type::Date ? "yyyy/MM/dd HH:mm:ss.SSS" : "yyyy/MM/dd HH:mm:ss.SSSSSSSSS";
  return Field{meta, b.once([&] { return readAs(b, b.string(text), saved, meta.type); })};
}

static Ref compare(StageBuilder &b, const Setting &condition) {
  Setting leftName = condition["leftvalue"], rightName = condition["rightvalue"];
  auto test = static_cast<Test>(condition["function"].choice(testNames));
  std::optional<Field> constant = readConstant(b, condition["value"]);
  if (Setting pattern = condition["value"]["text"]; constant && test == Test::Regex)
    checkRegex(pattern, pattern.text());
  bool hasLeft = !leftName.text().empty(), hasRight = !rightName.text().empty();
  if (test == Test::True || !hasLeft)
    return b.boolean(test == Test::True);
  Field left = materialize(b, b.field(leftName));
  bool readsRight = hasRight && !constant && test != Test::IsNull && test != Test::IsNotNull;
  Field right =
      readsRight ? b.field(rightName) : constant.value_or(Field{{.type = Type::Void}, b.null(Type::String)});
  return Comparison(b, std::move(left), std::move(right), !readsRight).evaluate(test);
}

static Ref combine(StageBuilder &b, Ref soFar, const Setting &next) {
  auto value = [&] { return evaluateCondition(b, next); };
  auto opposite = [&] { return b.call("boolean.not", {value()}); };
  switch (static_cast<Join>(next["operator"].choice(joinNames))) {
  case Join::Or:
    return b.either(soFar, value);
  case Join::And:
    return b.both(soFar, value);
  case Join::OrNot:
    return b.either(soFar, opposite);
  case Join::AndNot:
    return b.both(soFar, opposite);
  case Join::Xor: {
    Ref other = value();
    return b.call("value.select", {soFar, b.call("boolean.not", {other}), other});
  }
  default:
    next.warning("unjoined-condition", "has a condition with no AND or OR before it, which has no effect");
    next.ignore();
    return soFar;
  }
}

Ref evaluateCondition(StageBuilder &b, const Setting &condition) {
  condition.ignore({"operator"});
  bool isNegated = condition["negated"].flag();
  std::vector<Setting> parts = condition["conditions"].all("condition");
  Ref result;
  if (parts.empty()) {
    Setting left = condition["leftvalue"], function = condition["function"];
    result = compare(b, condition);
    // A comparison of no field is false, negated or not.
    isNegated &= !left.text().empty() || equalsIgnoringAsciiCase(function.text(), "TRUE");
  } else {
    condition.ignore({"leftvalue", "function", "rightvalue", "value"});
    result = evaluateCondition(b, parts.front());
    for (const Setting &part : std::span(parts).subspan(1))
      result = combine(b, result, part);
  }
  return isNegated ? b.call("boolean.not", {result}) : result;
}

} // namespace ktrc::frontend
