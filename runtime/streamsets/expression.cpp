#include "runtime/streamsets/expression.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/engine/program.h"
#include "runtime/engine/scope.h"
#include "runtime/number/big_number.h"
#include "runtime/text/wtf8.h"

#include <algorithm>
#include <cmath>

namespace ktrc::streamsets {

using enum FieldType;

enum class Operation : uint8_t {
  Constant,
  Text,
  Call,
  Choose,
  Index,
  Not,
  Empty,
  Or,
  And,
  Equal,
  NotEqual,
  LessOrEqual,
  GreaterOrEqual,
  Less,
  Greater,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
};

struct Expression::Node {
  Operation operation;
  std::vector<Node> operands;
  Field constant;
  std::string text;
  const Function *function = nullptr;
};

namespace {

using Node = Expression::Node;

struct BinaryOperator {
  Str symbol;
  Str word;
  int precedence;
  Operation operation;
};

constexpr BinaryOperator binaryOperators[] = {
    {"||", "or", 1, Operation::Or},          {"&&", "and", 2, Operation::And},
    {"==", "eq", 3, Operation::Equal},       {"!=", "ne", 3, Operation::NotEqual},
    {"<=", "le", 4, Operation::LessOrEqual}, {">=", "ge", 4, Operation::GreaterOrEqual},
    {"<", "lt", 4, Operation::Less},         {">", "gt", 4, Operation::Greater},
    {"+", "+", 5, Operation::Add},           {"-", "-", 5, Operation::Subtract},
    {"*", "*", 6, Operation::Multiply},      {"/", "div", 6, Operation::Divide},
    {"%", "mod", 6, Operation::Remainder}};

Node constant(Field value) { return {Operation::Constant, {}, value}; }
Node textNode(Str text) { return {.operation = Operation::Text, .text = std::string(text)}; }

bool isNamePart(char c) {
  return c == '_' || isAsciiDigit(c) || !isAsciiByte(c) || (asciiLower(c) >= 'a' && asciiLower(c) <= 'z');
}

class Parser {
public:
  Parser(Str text, const Scope &scope) : rest(text), scope(scope) {}

  std::vector<Node> parts() {
    std::vector<Node> nodes;
    while (!rest.empty()) {
      size_t start = rest.find("${");
      bool isEscaped = start != Str::npos && start > 0 && rest[start - 1] == '\\';
      if (start > 0)
        nodes.push_back(textNode(rest.substr(0, start - isEscaped)));
      if (start == Str::npos)
        break;
      source = rest.substr(start);
      rest.remove_prefix(start + 2);
      nodes.push_back(isEscaped ? textNode("${") : choice());
      if (!isEscaped)
        expect("}");
    }
    return nodes;
  }

private:
  [[noreturn]] void refuse(const std::string &problem) const {
    size_t end = source.find_first_of("}\n", rest.data() - source.data());
    fail("in `{}`: {}", source.substr(0, end == Str::npos ? end : end + (source[end] == '}')), problem);
  }

  bool accept(Str token) {
    while (!rest.empty() && static_cast<unsigned char>(rest[0]) <= ' ')
      rest.remove_prefix(1);
    if (!rest.starts_with(token) || (!token.empty() && isNamePart(token[0]) && rest.size() > token.size() &&
                                     isNamePart(rest[token.size()])))
      return false;
    rest.remove_prefix(token.size());
    return true;
  }
  void expect(Str token) {
    if (!accept(token))
      refuse(fmt::format("expected `{}`", token));
  }
  Str take(size_t size) { return std::exchange(rest, rest.substr(size)).substr(0, size); }
  size_t nameEnd(size_t from) const {
    return std::find_if_not(rest.begin() + from, rest.end(), isNamePart) - rest.begin();
  }

  Node choice() {
    Node condition = binary(1);
    if (!accept("?"))
      return condition;
    Node then = choice();
    expect(":");
    return {Operation::Choose, {condition, then, choice()}};
  }

  Node binary(int precedence) {
    Node left = unary();
    while (true) {
      auto found = std::ranges::find_if(binaryOperators, [&](const BinaryOperator &candidate) {
        return candidate.precedence >= precedence && (accept(candidate.symbol) || accept(candidate.word));
      });
      if (found == std::end(binaryOperators))
        return left;
      left = {found->operation, {left, binary(found->precedence + 1)}};
    }
  }

  Node unary() {
    if (++terms > 2000)
      refuse("the expression is too long");
    if (accept("!") || accept("not"))
      return {Operation::Not, {unary()}};
    if (accept("empty"))
      return {Operation::Empty, {unary()}};
    if (accept("-"))
      return {Operation::Subtract, {constant(Field::of(Long, 0)), unary()}};
    Node node = primary();
    for (; accept("["); expect("]"))
      node = {Operation::Index, {node, choice()}};
    return node;
  }

  Node primary() {
    if (accept("(")) {
      Node inner = choice();
      expect(")");
      return inner;
    }
    if (rest.starts_with('\'') || rest.starts_with('"'))
      return string(take(1));
    if (!rest.empty() && (isAsciiDigit(rest[0]) || rest[0] == '.'))
      return number();
    size_t end = nameEnd(0);
    if (end == 0)
      refuse("expected a value");
    if (rest.substr(end).starts_with(':') && trimAscii(rest.substr(nameEnd(end + 1))).starts_with('('))
      end = nameEnd(end + 1);
    Str name = take(end);
    return accept("(") ? call(name) : named(name);
  }

  Node string(Str quote) {
    std::string text;
    while (!rest.empty() && !rest.starts_with(quote)) {
      if (rest.starts_with("\\\\") || rest.starts_with("\\'") || rest.starts_with("\\\""))
        take(1);
      text += take(1);
    }
    expect(quote);
    return textNode(text);
  }

  Node number() {
    size_t end = nameEnd(0);
    while (end < rest.size() &&
           (rest[end] == '.' || (asciiLower(rest[end - 1]) == 'e' && (rest[end] == '-' || rest[end] == '+'))))
      end = nameEnd(end + 1);
    Arena arena;
    Str digits = arena.copy(take(end));
    return constant(
        converted(arena, Field::ofText(digits), std::ranges::all_of(digits, isAsciiDigit) ? Long : Double));
  }

  Node call(Str name) {
    Node node{.operation = Operation::Call, .function = findFunction(name)};
    if (!accept(")")) {
      do
        node.operands.push_back(choice());
      while (accept(","));
      expect(")");
    }
    if (name == "pipeline:title")
      return textNode(scope.name);
    if (name == "pipeline:id" || name == "pipeline:name")
      return textNode(scope.document->settings["pipelineId"].text());
    if (name == "sdc:id")
      return textNode("ktrc");
    if (!node.function)
      refuse(fmt::format("ktrc has no function `{}`", name));
    if (node.operands.size() != node.function->arity)
      refuse(fmt::format("`{}` takes {} argument(s)", name, node.function->arity));
    return node;
  }

  Node named(Str name) const {
    if (auto found = std::ranges::find(scope.parameters, name, &Assignment::name);
        found != scope.parameters.end())
      return textNode(found->value);
    if (name == "true" || name == "false")
      return constant(Field::ofFlag(name == "true"));
    if (name == "null" || name == "NULL")
      return constant({});
    if (name == "SECONDS" || name == "MINUTES" || name == "HOURS")
      return constant(Field::of(Integer, name == "SECONDS" ? 1 : name == "MINUTES" ? 60 : 3600));
    if (std::ranges::count(fieldTypeNames(), name) == 0)
      refuse(fmt::format("the pipeline has no parameter `{}`", name));
    return textNode(name);
  }

  Str rest;
  Str source;
  const Scope &scope;
  size_t terms = 0;
};

/// Null and empty text count as zero.
Field asNumber(Arena &arena, const Field &field, FieldType type) {
  bool isBlank = field.isNull || (field.type == String && field.size == 0);
  return converted(arena, isBlank ? Field::of(Long, 0) : field, type);
}

bool truthOf(Arena &arena, const Field &field) {
  if (!field.isNull && field.type != Boolean && field.type != String)
    fail("a condition must be true or false, but is a {}", nameOf(field.type));
  return converted(arena, field, Boolean).integer;
}

FieldType commonNumberType(const Field &a, const Field &b) {
  auto isFractional = [](const Field &field) {
    return field.isFloating() || (field.type == String && field.text().find_first_of(".eE") != Str::npos);
  };
  return a.type == Decimal || b.type == Decimal ? Decimal
         : isFractional(a) || isFractional(b)   ? Double
                                                : Long;
}

Field calculate(Arena &arena, Operation operation, const Field &left, const Field &right) {
  using enum Operation;
  FieldType type = commonNumberType(left, right);
  if (operation == Divide ? type == Long : operation == Remainder && type == Decimal)
    type = Double;
  Field a = asNumber(arena, left, type), b = asNumber(arena, right, type);
  auto basic = [&](auto x, auto y) {
    return operation == Add ? x + y : operation == Subtract ? x - y : x * y;
  };
  if (type == Double)
    return Field::ofNumber(operation == Divide      ? a.number / b.number
                           : operation == Remainder ? std::fmod(a.number, b.number)
                                                    : basic(a.number, b.number));
  if (type == Decimal) {
    BigNumber x{a.text()}, y{b.text()};
    auto *compute = operation == Add ? big::add : operation == Subtract ? big::subtract : big::multiply;
    return Field::ofText((operation == Divide
                              ? big::divideToScale(arena, x, y, big::scale(x), Rounding::HalfUp)
                              : compute(arena, x, y))
                             .encoded,
                         Decimal);
  }
  if (operation != Remainder)
    return Field::of(Long, static_cast<int64_t>(
                               basic(static_cast<uint64_t>(a.integer), static_cast<uint64_t>(b.integer))));
  if (b.integer == 0)
    fail("division by zero");
  return Field::of(Long, b.integer == -1 ? 0 : a.integer % b.integer);
}

std::partial_ordering compare(Arena &arena, const Field &left, const Field &right) {
  if (left.isNull || right.isNull)
    return left.isNull == right.isNull ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
  if (left.isNumeric() || right.isNumeric()) {
    FieldType type = commonNumberType(left, right);
    Field a = asNumber(arena, left, type), b = asNumber(arena, right, type);
    return type == Double ? a.number <=> b.number
           : type == Long ? a.integer <=> b.integer
                          : big::compare({a.text()}, {b.text()}) <=> 0;
  }
  if (left.type == Boolean || right.type == Boolean)
    return truthOf(arena, left) <=> truthOf(arena, right);
  if (left.isDate() && right.isDate())
    return left.integer <=> right.integer;
  if (left.isContainer() != right.isContainer())
    return std::partial_ordering::unordered;
  return textOf(arena, left) <=> textOf(arena, right);
}

Field valueOf(const Node &node, const Subject &subject) {
  using enum Operation;
  Arena &arena = subject.arena;
  auto operand = [&](size_t index) { return valueOf(node.operands[index], subject); };
  auto truth = [&](size_t index) { return truthOf(arena, operand(index)); };
  auto order = [&] { return compare(arena, operand(0), operand(1)); };
  switch (node.operation) {
  case Constant:
    return node.constant;
  case Text:
    return Field::ofText(arena.copy(node.text));
  case Call: {
    Field arguments[3];
    for (size_t i = 0; i < node.operands.size(); ++i)
      arguments[i] = operand(i);
    return node.function->compute({subject, arena, arguments});
  }
  case Choose:
    return operand(truth(0) ? 1 : 2);
  case Index: {
    Field container = operand(0);
    if (container.isMap()) {
      const Field *found = container.find(textOf(arena, operand(1)));
      return found ? *found : Field();
    }
    auto index = static_cast<size_t>(asNumber(arena, operand(1), Long).integer);
    return index < container.members().size() ? container.children[index].value : Field();
  }
  case Not:
    return Field::ofFlag(!truth(0));
  case Empty: {
    Field value = operand(0);
    return Field::ofFlag(value.isNull || ((value.type == String || value.isContainer()) && value.size == 0));
  }
  case Or:
    return Field::ofFlag(truth(0) || truth(1));
  case And:
    return Field::ofFlag(truth(0) && truth(1));
  case Equal:
    return Field::ofFlag(order() == 0);
  case NotEqual:
    return Field::ofFlag(order() != 0);
  case LessOrEqual:
    return Field::ofFlag(order() <= 0);
  case GreaterOrEqual:
    return Field::ofFlag(order() >= 0);
  case Less:
    return Field::ofFlag(order() < 0);
  case Greater:
    return Field::ofFlag(order() > 0);
  default:
    return calculate(arena, node.operation, operand(0), operand(1));
  }
}

Varies variationOf(const Node &node) {
  Varies varies = node.function ? node.function->varies : Varies::Never;
  for (const Node &operand : node.operands)
    varies = std::max(varies, variationOf(operand));
  return varies;
}

} // namespace

int64_t Function::Call::integer(size_t index) const {
  return asNumber(arena, arguments[index], Long).integer;
}
double Function::Call::number(size_t index) const { return asNumber(arena, arguments[index], Double).number; }

Expression::Expression(Str text, const Scope &scope) : parts(Parser(text, scope).parts()) {
  for (const Node &part : parts)
    variation = std::max(variation, variationOf(part));
}
Expression::Expression(Expression &&) noexcept = default;
Expression::~Expression() = default;

Field Expression::evaluate(const Subject &subject) const {
  if (parts.size() == 1)
    return valueOf(parts[0], subject);
  TextBuilder text = TextBuilder::start(subject.arena, 64);
  for (const Node &part : parts)
    appendText(subject.arena, text, textOf(subject.arena, valueOf(part, subject)));
  return Field::ofText(text.finish(subject.arena));
}

bool Expression::holds(const Subject &subject) const { return truthOf(subject.arena, evaluate(subject)); }

std::string Expression::pattern() const {
  Arena arena;
  std::string glob;
  for (const Node &part : parts) {
    if (variationOf(part) != Varies::Never) {
      glob += '*';
      continue;
    }
    for (char c : textOf(arena, valueOf(part, {arena})))
      glob.append(Str("*?[\\").find(c) != Str::npos, '\\').push_back(c);
  }
  return glob;
}

std::string expandSetting(Str text, const Scope &scope) {
  Arena arena;
  Expression expression(text, scope);
  if (expression.varies() == Varies::WithRecord)
    fail("the setting is expanded once, at the start, and so cannot read a record");
  return std::string(textOf(arena, expression.evaluate({arena})));
}

} // namespace ktrc::streamsets
