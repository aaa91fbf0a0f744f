#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/xml/xpath.h"

#include <algorithm>
#include <charconv>

namespace ktrc::xml {
namespace {

using Kind = Expression::Kind;

struct BinaryOperator {
  Str spelling;
  int level;
};

/// In the order of `Kind`.
constexpr BinaryOperator binaryOperators[] = {{"or", 0}, {"and", 1}, {"=", 2},  {"!=", 2}, {"<=", 3},
                                              {"<", 3},  {">=", 3},  {">", 3},  {"+", 4},  {"-", 4},
                                              {"*", 5},  {"div", 5}, {"mod", 5}};
constexpr int unaryLevel = 6;

/// In the order of `Axis`.
constexpr Str axisNames[] = {"child",     "attribute",         "self",   "descendant", "descendant-or-self",
                             "following", "following-sibling", "parent", "ancestor",   "ancestor-or-self",
                             "preceding", "preceding-sibling"};
/// In the order of `Test`, from `Node` on.
constexpr Str nodeTests[] = {"node", "text", "comment", "processing-instruction"};

bool readsPosition(const Expression &expression) {
  return (expression.function && expression.function->mostArguments == 0) ||
         std::ranges::any_of(expression.operands, readsPosition);
}

bool isPositional(const Expression &predicate) {
  return (predicate.kind >= Kind::Add && predicate.kind <= Kind::Negate) || predicate.kind == Kind::Number ||
         (predicate.function && predicate.function->result == ValueKind::Number) || readsPosition(predicate);
}

class XPathParser {
public:
  XPathParser(Str text, size_t variableCount) : whole(text), rest(text), variableCount(variableCount) {}

  Expression parse() {
    Expression expression = binary(0);
    if (!peek().empty())
      refuse("expected an operator or the end");
    return expression;
  }

private:
  [[noreturn]] void refuse(std::string_view problem) const {
    fail("the XPath '{}' is wrong at character {}: {}", whole, whole.size() - rest.size() + 1, problem);
  }

  Str peek() {
    while (!rest.empty() && isSpace(rest[0]))
      rest.remove_prefix(1);
    return rest;
  }

  bool take(Str token) {
    bool isNext = peek().starts_with(token);
    rest.remove_prefix(isNext ? token.size() : 0);
    return isNext;
  }

  void expect(Str token) {
    if (!take(token))
      refuse(fmt::format("expected '{}'", token));
  }

  /// The name with no colon that starts the text.
  static Str nameIn(Str text) {
    size_t size = 0;
    while (size < text.size() && text[size] != ':' && isName(text.substr(0, size + 1)))
      ++size;
    return text.substr(0, size);
  }

  bool nameIsFollowedBy(Str token) {
    return trimAscii(peek().substr(nameIn(peek()).size())).starts_with(token);
  }

  Expression binary(int level) {
    if (level == unaryLevel)
      return unary();
    Expression left = binary(level + 1);
    while (true) {
      auto found = std::ranges::find_if(binaryOperators, [&](const BinaryOperator &candidate) {
        return candidate.level == level && take(candidate.spelling);
      });
      if (found == std::end(binaryOperators))
        return left;
      left = {static_cast<Kind>(found - binaryOperators), {std::move(left), binary(level + 1)}};
    }
  }

  Expression unary() {
    constexpr int mostTerms = 500;
    if (++terms > mostTerms)
      refuse("it has too many terms");
    if (take("-"))
      return {Kind::Negate, {unary()}};
    Expression left = path();
    while (take("|"))
      left = {Kind::Union, {std::move(left), path()}};
    return left;
  }

  std::optional<std::string> literal() {
    if (!peek().starts_with('"') && !rest.starts_with('\''))
      return std::nullopt;
    size_t close = rest.find(rest[0], 1);
    if (close == Str::npos)
      refuse("the quote is not closed");
    return std::string(std::exchange(rest, rest.substr(close + 1)).substr(1, close - 1));
  }

  std::optional<double> number() {
    Str digits = peek().substr(peek().starts_with('.'));
    if (digits.empty() || !isAsciiDigit(digits[0]))
      return std::nullopt;
    double value = 0;
    rest = {std::from_chars(rest.begin(), rest.end(), value, std::chars_format::fixed).ptr, rest.end()};
    return value;
  }

  Expression call(Str name) {
    Expression result = {.kind = Kind::Call, .function = findXPathFunction(name)};
    if (!result.function)
      refuse(fmt::format("there is no function {}()", name));
    expect(name);
    expect("(");
    while (!take(")")) {
      if (!result.operands.empty())
        expect(",");
      result.operands.push_back(binary(0));
    }
    size_t count = result.operands.size();
    if (count < result.function->fewestArguments || count > result.function->mostArguments)
      refuse(fmt::format("{}() cannot take {} arguments", name, count));
    if (count == 0 && result.function->mostArguments > 0)
      result.operands.emplace_back();
    return result;
  }

  std::optional<Expression> primary() {
    if (std::optional<std::string> text = literal())
      return Expression{.kind = Kind::Literal, .text = *text};
    if (std::optional<double> value = number())
      return Expression{.kind = Kind::Number, .number = *value};
    if (take("$")) {
      std::optional<double> index = number();
      if (!index || *index >= static_cast<double>(variableCount))
        refuse("there is no such variable");
      return Expression{.kind = Kind::Variable, .number = *index};
    }
    if (take("(")) {
      Expression inner = binary(0);
      expect(")");
      return inner;
    }
    if (Str name = nameIn(rest);
        !name.empty() && nameIsFollowedBy("(") && !std::ranges::count(nodeTests, name))
      return call(name);
    return std::nullopt;
  }

  void addPredicates(std::vector<Expression> &predicates) {
    while (take("[")) {
      predicates.push_back(binary(0));
      expect("]");
    }
  }

  void readTest(PathStep &step) {
    Str name = nameIn(peek());
    auto kind = std::ranges::find(nodeTests, name);
    if (take("*")) {
      step.test = Test::AnyName;
    } else if (name.empty()) {
      refuse("expected a name");
    } else if (kind != std::end(nodeTests) && nameIsFollowedBy("(")) {
      step.test = static_cast<Test>(static_cast<int>(Test::Node) + (kind - nodeTests));
      expect(name);
      expect("(");
      step.name = literal().value_or("");
      expect(")");
    } else {
      expect(name);
      step.test = Test::Name;
      step.name = name;
      if (!rest.starts_with(':'))
        return;
      expect(":");
      Str local = rest.starts_with('*') ? "*" : nameIn(rest);
      if (local.empty())
        refuse("expected a name");
      expect(local);
      step.test = local == "*" ? Test::AnyLocalName : Test::Name;
      step.prefix = name;
      step.name = fmt::format("{}:{}", name, local);
    }
  }

  PathStep step() {
    PathStep result;
    if (take("..")) {
      result.axis = Axis::Parent;
    } else if (take(".")) {
      result.axis = Axis::Self;
    } else {
      if (take("@")) {
        result.axis = Axis::Attribute;
      } else if (nameIsFollowedBy("::")) {
        auto found = std::ranges::find(axisNames, nameIn(rest));
        if (found == std::end(axisNames))
          refuse("ktrc has no such axis");
        result.axis = static_cast<Axis>(found - axisNames);
        expect(*found);
        expect("::");
      }
      readTest(result);
    }
    addPredicates(result.predicates);
    return result;
  }

  void addStep(Expression &path, bool isDeep) {
    PathStep next = step();
    if (isDeep && next.axis == Axis::Child && std::ranges::none_of(next.predicates, isPositional))
      next.axis = Axis::Descendant;
    else if (isDeep)
      path.steps.push_back({Axis::DescendantOrSelf});
    if (next.axis != Axis::Self || next.test != Test::Node || !next.predicates.empty())
      path.steps.push_back(std::move(next));
  }

  Expression path() {
    Expression result;
    if (std::optional<Expression> start = primary()) {
      Expression filter = {Kind::Filter, {std::move(*start)}};
      addPredicates(filter.operands);
      result.operands.push_back(std::move(filter.operands.size() > 1 ? filter : filter.operands[0]));
      if (!peek().starts_with('/'))
        return std::move(result.operands[0]);
    } else if (peek().starts_with('/')) {
      result.isAbsolute = true;
      Str after = trimAscii(rest.substr(1));
      if (nameIn(after).empty() && after.find_first_of("/.@*") != 0 && take("/"))
        return result;
    } else {
      addStep(result, false);
    }
    for (bool isDeep; (isDeep = take("//")) || take("/");)
      addStep(result, isDeep);
    return result;
  }

  Str whole;
  Str rest;
  size_t variableCount;
  int terms = 0;
};

} // namespace

Expression parseXPath(Str text, size_t variableCount) { return XPathParser(text, variableCount).parse(); }

} // namespace ktrc::xml
