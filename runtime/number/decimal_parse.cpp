// The reading half of DecimalFormat.
#include "runtime/base/ascii.h"
#include "runtime/number/decimal_format.h"
#include "runtime/number/java_number.h"

#include <algorithm>

namespace ktrc {

static bool skip(Str &text, Str symbol) {
  if (!text.starts_with(symbol))
    return false;
  text.remove_prefix(symbol.size());
  return true;
}

/// Takes a decimal digit of any script that Java 8 knows, and gives it in ASCII. Zero if there is none.
static char takeDigit(Str &text) {
  if (text.empty())
    return 0;
  if (char first = text.front(); isAsciiDigit(first)) {
    text.remove_prefix(1);
    return first;
  }
  auto lead = static_cast<unsigned char>(text.front());
  size_t size = lead >= 0xE0 ? 3 : 2;
  if (lead < 0xD9 || lead >= 0xF0 || text.size() < size)
    return 0;
  unsigned code = lead & (0x7F >> size);
  for (char byte : text.substr(1, size - 1))
    code = code << 6 | (byte & 0x3F);
  static constexpr char16_t zeros[] = {0x0660, 0x06F0, 0x07C0, 0x0966, 0x09E6, 0x0A66, 0x0AE6, 0x0B66, 0x0BE6,
                                       0x0C66, 0x0CE6, 0x0D66, 0x0E50, 0x0ED0, 0x0F20, 0x1040, 0x1090, 0x17E0,
                                       0x1810, 0x1946, 0x19D0, 0x1A80, 0x1A90, 0x1B50, 0x1BB0, 0x1C40, 0x1C50,
                                       0xA620, 0xA8D0, 0xA900, 0xA9D0, 0xAA50, 0xABF0, 0xFF10};
  for (char16_t zero : zeros) {
    if (code - zero < 10) {
      text.remove_prefix(size);
      return static_cast<char>('0' + (code - zero));
    }
  }
  return 0;
}

std::optional<int64_t> DecimalFormat::takeExponent(Str &text) const {
  Str rest = text;
  if (!skip(rest, "E"))
    return std::nullopt;
  bool isNegative = skip(rest, symbols.minus);
  std::optional<int64_t> exponent;
  while (char digit = takeDigit(rest))
    exponent = std::min<int64_t>(exponent.value_or(0) * 10 + (digit - '0'), INT32_MAX);
  if (!exponent)
    return std::nullopt;
  text = rest;
  return isNegative ? -*exponent : *exponent;
}

bool DecimalFormat::takeDigits(Str &text, ParsedNumber &number) const {
  Digits &digits = number.digits;
  bool sawDigit = false, inFraction = false, afterGrouping = false;
  // Grouping symbols are read only once a digit follows them.
  Str rest = text;
  while (true) {
    if (char digit = takeDigit(rest)) {
      if (std::exchange(afterGrouping, false))
        number.lastGroupSize = 0;
      if (number.lastGroupSize && !inFraction)
        ++*number.lastGroupSize;
      if (digit != '0' || digits.count > 0) {
        digits.data[digits.count++] = digit;
        digits.point += !inFraction;
      } else {
        digits.point -= inFraction;
      }
      sawDigit = true;
    } else if (rest.starts_with(symbols.decimal)) {
      if (std::exchange(inFraction, true))
        break;
      rest.remove_prefix(symbols.decimal.size());
    } else if (groupingSize && !inFraction && skip(rest, symbols.grouping)) {
      afterGrouping = true;
    } else {
      break;
    }
    if (!afterGrouping)
      text = rest;
  }
  digits.point += takeExponent(rest).value_or(0);
  if (!afterGrouping)
    text = rest;
  return sawDigit;
}

std::optional<ParsedNumber> DecimalFormat::parse(Str text, char *room) const noexcept {
  ParsedNumber number{.digits = {.data = room}};
  if (text.starts_with(notANumberSymbol))
    return ParsedNumber{.kind = ParsedNumber::Kind::NotANumber, .size = notANumberSymbol.size()};

  Str rest = text;
  bool mayBePositive = true, mayBeNegative = true;
  // Where both signs' affixes match, the longer one wins.
  auto takeAffix = [&](Str ofPositive, Str ofNegative) {
    bool matchesPositive = mayBePositive && rest.starts_with(ofPositive);
    bool matchesNegative = mayBeNegative && rest.starts_with(ofNegative);
    mayBePositive = matchesPositive && !(matchesNegative && ofNegative.size() > ofPositive.size());
    mayBeNegative = matchesNegative && !(matchesPositive && ofPositive.size() > ofNegative.size());
    rest.remove_prefix(mayBePositive ? ofPositive.size() : mayBeNegative ? ofNegative.size() : 0);
  };

  takeAffix(positive.prefix, negative.prefix);
  if (skip(rest, infinitySymbol))
    number.kind = ParsedNumber::Kind::Infinite;
  else if (!takeDigits(rest, number))
    return std::nullopt;
  takeAffix(positive.suffix, negative.suffix);
  if (mayBePositive == mayBeNegative)
    return std::nullopt;
  number.digits.negative = mayBeNegative;
  number.size = text.size() - rest.size();
  return number;
}

/// Java keeps a whole number exact, and takes any other through a double.
static std::optional<int64_t> exactQuotient(const ParsedNumber &number, int exponent) {
  Digits quotient = number.digits;
  quotient.point -= exponent;
  if (number.kind != ParsedNumber::Kind::Finite || (exponent && !number.digits.toExactInteger()))
    return std::nullopt;
  return quotient.toExactInteger();
}

double DecimalFormat::toDouble(const ParsedNumber &number) const noexcept {
  if (number.kind == ParsedNumber::Kind::NotANumber)
    return NAN;
  if (number.kind == ParsedNumber::Kind::Infinite)
    return number.digits.negative ? -INFINITY : INFINITY;
  if (multiplierExponent == 0 || number.digits.isZero())
    return number.digits.toDouble();
  std::optional<int64_t> exact = exactQuotient(number, multiplierExponent);
  return exact ? static_cast<double>(*exact) : number.digits.toDouble() / powersOfTen[multiplierExponent];
}

int64_t DecimalFormat::toInteger(const ParsedNumber &number) const noexcept {
  std::optional<int64_t> exact = exactQuotient(number, multiplierExponent);
  return exact ? *exact : truncateToLong(toDouble(number));
}

} // namespace ktrc
