// XPath's conversions between values, and its functions.
#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/base/split.h"
#include "runtime/text/case.h"
#include "runtime/text/wtf8.h"
#include "runtime/xml/xpath.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ktrc::xml {

bool XPathValue::toBoolean() const { return !nodes.empty() || !text.empty() || number < 0 || number > 0; }

double XPathValue::toNumber(Arena &arena) const {
  if (kind == ValueKind::Number || kind == ValueKind::Boolean)
    return number;
  Str digits = trimAscii(toString(arena));
  digits.remove_prefix(digits.starts_with('+'));
  double value = NAN;
  return std::from_chars(digits.begin(), digits.end(), value).ptr == digits.end() ? value : NAN;
}

Str XPathValue::toString(Arena &arena) const {
  if (kind == ValueKind::Boolean)
    return number != 0 ? "true" : "false";
  if (kind != ValueKind::Number)
    return nodes.empty() ? text : nodes[0]->stringValue(arena);
  if (!std::isfinite(number))
    return std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
  char digits[400];
  return arena.copy(
      {digits, std::to_chars(digits, std::end(digits), number + 0.0, std::chars_format::fixed).ptr});
}

namespace {

struct Call {
  Str text(size_t index) const { return arguments[index].toString(arena); }
  double number(size_t index) const { return arguments[index].toNumber(arena); }
  std::span<Node *> nodes() const {
    if (arguments[0].kind != ValueKind::Nodes)
      fail("an XPath function that takes nodes is given '{}'", text(0));
    return arguments[0].nodes;
  }

  Arena &arena;
  const Focus &focus;
  std::span<const XPathValue> arguments;
};

double rounded(double value) { return std::floor(value + 0.5); }

std::u32string codePoints(Str text) {
  std::u32string points;
  for (size_t at = 0; at < text.size();)
    points += nextCodePoint(text, at);
  return points;
}

Str concat(const Call &call) {
  TextBuilder joined = TextBuilder::start(call.arena, 64);
  for (size_t i = 0; i < call.arguments.size(); ++i)
    joined.append(call.arena, call.text(i));
  return joined.view();
}

Str substring(const Call &call) {
  Str text = call.text(0);
  double first = rounded(call.number(1)), position = 1;
  double limit = call.arguments.size() > 2 ? first + rounded(call.number(2)) : INFINITY;
  size_t start = 0;
  for (; start < text.size() && !(position >= first); ++position)
    nextCodePoint(text, start);
  size_t stop = start;
  for (; stop < text.size() && position < limit; ++position)
    nextCodePoint(text, stop);
  return text.substr(start, stop - start);
}

template <bool isAfter>
Str partAround(const Call &call) {
  Str text = call.text(0), mark = call.text(1);
  size_t at = text.find(mark);
  return at == Str::npos ? Str() : isAfter ? text.substr(at + mark.size()) : text.substr(0, at);
}

Str normalizeSpace(const Call &call) {
  Str text = call.text(0);
  TextBuilder joined = TextBuilder::start(call.arena, text.size());
  for (Str word : splitAtAny(text, " \t\r\n")) {
    joined.append(call.arena, joined.size ? " " : "");
    joined.append(call.arena, word);
  }
  return joined.view();
}

Str translate(const Call &call) {
  Str text = call.text(0);
  std::u32string from = codePoints(call.text(1)), to = codePoints(call.text(2));
  TextBuilder result = TextBuilder::start(call.arena, text.size());
  for (char32_t c : codePoints(text))
    if (size_t at = from.find(c); at == from.npos || at < to.size())
      appendCodePoint(call.arena, result, at == from.npos ? c : to[at]);
  return result.view();
}

double sum(const Call &call) {
  double total = 0;
  for (const Node *node : call.nodes())
    total += XPathValue::of(node->stringValue(call.arena)).toNumber(call.arena);
  return total;
}

bool hasLanguage(const Call &call) {
  std::string wanted = asciiLower(call.text(0)) + "-";
  for (const Node *node = call.focus.node; node; node = node->parent)
    for (const Node *attribute = node->firstAttribute; attribute; attribute = attribute->next)
      if (attribute->name == "xml:lang")
        return (asciiLower(attribute->value) + "-").starts_with(wanted);
  return false;
}

Str nameOf(const Call &call) { return call.nodes().empty() ? Str() : call.nodes()[0]->name; }

template <class Body>
constexpr XPathFunction define(Str name, uint8_t fewest, uint8_t most, Body) {
  using Result = std::invoke_result_t<Body, const Call &>;
  return {name, fewest, most,
          std::is_same_v<Result, bool>  ? ValueKind::Boolean
          : std::is_same_v<Result, Str> ? ValueKind::String
                                        : ValueKind::Number,
          [](Arena &arena, const Focus &focus, std::span<const XPathValue> arguments) {
            Result result = Body()(Call{arena, focus, arguments});
            if constexpr (std::is_same_v<Result, size_t>)
              return XPathValue::of(static_cast<double>(result));
            else
              return XPathValue::of(result);
          }};
}

#define FUNCTION(name, fewest, most, result)                                                                 \
  define(name, fewest, most, []([[maybe_unused]] const Call &call) { return result; })

constexpr XPathFunction functions[] = {
    FUNCTION("last", 0, 0, call.focus.size),
    FUNCTION("position", 0, 0, call.focus.position),
    FUNCTION("count", 1, 1, call.nodes().size()),
    FUNCTION("name", 0, 1, nameOf(call)),
    FUNCTION("local-name", 0, 1, localPart(nameOf(call))),
    FUNCTION("namespace-uri", 0, 1, call.nodes().empty() ? Str() : call.nodes()[0]->namespaceUri()),
    FUNCTION("string", 0, 1, call.text(0)),
    FUNCTION("concat", 2, 255, concat(call)),
    FUNCTION("starts-with", 2, 2, call.text(0).starts_with(call.text(1))),
    FUNCTION("ends-with", 2, 2, call.text(0).ends_with(call.text(1))),
    FUNCTION("contains", 2, 2, call.text(0).find(call.text(1)) != Str::npos),
    FUNCTION("substring-before", 2, 2, partAround<false>(call)),
    FUNCTION("substring-after", 2, 2, partAround<true>(call)),
    FUNCTION("substring", 2, 3, substring(call)),
    FUNCTION("string-length", 0, 1, codePoints(call.text(0)).size()),
    FUNCTION("normalize-space", 0, 1, normalizeSpace(call)),
    FUNCTION("translate", 3, 3, translate(call)),
    FUNCTION("upper-case", 1, 1, toUpperCase(call.arena, call.arena.copy(call.text(0)), CaseRules::General)),
    FUNCTION("lower-case", 1, 1, toLowerCase(call.arena, call.arena.copy(call.text(0)), CaseRules::General)),
    FUNCTION("boolean", 1, 1, call.arguments[0].toBoolean()),
    FUNCTION("not", 1, 1, !call.arguments[0].toBoolean()),
    FUNCTION("true", 0, 0, true),
    FUNCTION("false", 0, 0, false),
    FUNCTION("lang", 1, 1, hasLanguage(call)),
    FUNCTION("number", 0, 1, call.number(0)),
    FUNCTION("sum", 1, 1, sum(call)),
    FUNCTION("floor", 1, 1, std::floor(call.number(0))),
    FUNCTION("ceiling", 1, 1, std::ceil(call.number(0))),
    FUNCTION("round", 1, 1, rounded(call.number(0))),
};

} // namespace

const XPathFunction *findXPathFunction(Str name) {
  auto found = std::ranges::find(functions, name, &XPathFunction::name);
  return found == std::end(functions) ? nullptr : found;
}

} // namespace ktrc::xml
