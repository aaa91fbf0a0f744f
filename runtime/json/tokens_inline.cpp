// Turns the tokens that JSON input selects into values. The numeric ones give null for a token of another
// kind, which is then read as text by the field's mask.
#include "runtime/base/builtin.h"
#include "runtime/json/scanner.h"
#include "runtime/number/big_number.h"

#include <charconv>

namespace ktrc::json {

static Str text(Context &context, Str token) {
  if (token[0] == '"' && findAny(token, 0, '\\') == token.size()) [[likely]]
    return {token.data() + 1, token.size() - 2};
  return tokenText(context.arena, token);
}

static std::optional<int64_t> integer(Str token) noexcept {
  constexpr size_t alwaysFits = 18;
  const bool isNegative = token[0] == '-';
  int64_t value = 0;
  if (token.size() > alwaysFits) [[unlikely]] {
    auto [stop, error] = std::from_chars(token.begin(), token.end(), value);
    return stop == token.end() && error == std::errc() ? std::optional(value) : std::nullopt;
  }
  for (const char *p = token.begin() + isNegative; p != token.end(); ++p) {
    if (!isAsciiDigit(*p))
      return std::nullopt;
    value = value * 10 + (*p - '0');
  }
  return isNegative ? -value : value;
}

static std::optional<double> number(Str token) noexcept {
  double value = 0;
  if (!startsNumber(token[0]) || std::from_chars(token.begin(), token.end(), value).ec != std::errc())
    return std::nullopt;
  return value;
}

static std::optional<BigNumber> bigNumber(Context &context, Str token) {
  return startsNumber(token[0]) ? big::parse(context.arena, tokenText(context.arena, token)) : std::nullopt;
}

KTRC_BUILTIN(json_text, text, Pure);
KTRC_BUILTIN(json_integer, integer, Pure);
KTRC_BUILTIN(json_number, number, Pure);
KTRC_BUILTIN(json_big_number, bigNumber, Pure);

} // namespace ktrc::json
