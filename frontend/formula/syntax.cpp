#include "frontend/formula/syntax.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"

#include <algorithm>

namespace ktrc::frontend::formula {
namespace {

/// From the loosest binding to the tightest. Longer symbols come before their prefixes.
const std::vector<std::vector<std::string_view>> operatorLevels = {
    {"<>", "<=", ">=", "=", "<", ">"}, {"&"}, {"+", "-"}, {"*", "/"}, {"^"}};

class Parser {
public:
  explicit Parser(const Setting &source) : source(source), text(source.text()) {}

  Expression parseAll() {
    take("=");
    Expression whole = parseLevel(0);
    if (skipBlanks(); at < text.size())
      fail("{}", text[at] == ',' ? "arguments are separated by `;`" : "expected an operator");
    return whole;
  }

  Location here(size_t length = 1) const { return source.locationOfByte(at, length); }

private:
  void skipBlanks() { at = std::min(text.size(), text.find_first_not_of(" \t\r\n", at)); }

  bool take(std::string_view symbol) {
    skipBlanks();
    bool found = text.compare(at, symbol.size(), symbol) == 0;
    at += found ? symbol.size() : 0;
    return found;
  }

  void expectClose() {
    if (!take(")"))
      fail("{}", text[at] == ',' ? "arguments are separated by `;`" : "expected `)`");
  }

  Expression apply(std::string_view symbol, size_t start, Expression operand) const {
    Expression call{Expression::Kind::Call, std::string(symbol), source.locationOfByte(start, symbol.size())};
    call.arguments.push_back(std::move(operand));
    return call;
  }

  Expression parseLevel(size_t level) {
    if (level == operatorLevels.size())
      return parseOperand();
    Expression left = parseLevel(level + 1);
    while (true) {
      auto symbol =
          std::ranges::find_if(operatorLevels[level], [&](std::string_view each) { return take(each); });
      if (symbol == operatorLevels[level].end())
        return left;
      countPart();
      left = apply(*symbol, at - symbol->size(), std::move(left));
      left.arguments.push_back(parseLevel(level + 1));
    }
  }

  Expression parseOperand() {
    countPart();
    if (take("+"))
      return parseOperand();
    if (take("-")) {
      size_t sign = at - 1;
      return apply("-", sign, parseOperand());
    }
    Expression operand = parsePrimary();
    while (take("%"))
      operand = apply("%", at - 1, std::move(operand));
    return operand;
  }

  Expression parsePrimary() {
    if (take("(")) {
      Expression inner = parseLevel(0);
      expectClose();
      return inner;
    }
    size_t start = at;
    Expression primary = take("\"")  ? Expression{Expression::Kind::Text, parseUpTo('"')}
                         : take("[") ? Expression{Expression::Kind::Field, parseFieldName()}
                         : isAsciiDigit(text[at]) || text[at] == '.'
                             ? Expression{Expression::Kind::Number, parseNumber()}
                             : Expression{Expression::Kind::Call, parseName()};
    primary.location = source.locationOfByte(start, at - start);
    if (primary.kind != Expression::Kind::Call)
      return primary;
    if (!take("("))
      fail("expected `(`; a field's name goes in square brackets");
    if (take(")"))
      return primary;
    do
      primary.arguments.push_back(parseLevel(0));
    while (take(";"));
    expectClose();
    return primary;
  }

  /// A doubled quote stands for one.
  std::string parseUpTo(char close) {
    std::string content;
    while (true) {
      size_t end = text.find(close, at);
      if (end == std::string::npos)
        fail("expected a closing `{}`", close);
      content += text.substr(at, end - at);
      at = end + 1;
      if (close != '"' || text[at] != '"')
        return content;
      content += text[at++];
    }
  }

  std::string parseFieldName() {
    std::string name = parseUpTo(']');
    return name.size() > 1 && name.starts_with('"') && name.ends_with('"') ? name.substr(1, name.size() - 2)
                                                                           : name;
  }

  std::string takeWhile(std::string_view allowed) {
    size_t start = at;
    while (at < text.size() && allowed.find(asciiLower(text[at])) != std::string_view::npos)
      ++at;
    return asciiLower(text.substr(start, at - start));
  }

  std::string parseNumber() {
    std::string number = takeWhile("0123456789.");
    if (asciiLower(text[at]) != 'e')
      return number;
    number += takeWhile("e+-");
    return number + takeWhile("0123456789");
  }

  std::string parseName() {
    std::string name = takeWhile("abcdefghijklmnopqrstuvwxyz0123456789_.");
    if (name.empty())
      fail("expected a value");
    return name;
  }

  /// Bounds the depth of the tree, which is walked by recursion.
  void countPart() {
    constexpr size_t mostParts = 4000;
    if (++parts > mostParts)
      fail("it has more than {} parts", mostParts);
  }

  const Setting &source;
  std::string text;
  size_t at = 0;
  size_t parts = 0;
};

} // namespace

std::optional<Expression> parse(const Setting &source) {
  Parser parser(source);
  try {
    return parser.parseAll();
  } catch (const Error &error) {
    source.diagnostics().error(parser.here(), "bad-formula", "has a bad formula: " + error.message);
    return std::nullopt;
  }
}

} // namespace ktrc::frontend::formula
