// The printing half of DecimalFormat.
#include "runtime/number/decimal_format.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ktrc {

/// How to round a double whose printed digits end in the 5 that is dropped: by its exact binary value.
static Rounding breakTie(double value, const Digits &digits) {
  // Java does not notice that the digits of a whole number are exact.
  if (digits.point >= digits.count && std::fabs(value) < 0x1p63)
    return Rounding::Up;
  std::array<char, 800> exact;
  char *end =
      std::to_chars(exact.begin(), exact.end(), std::fabs(value), std::chars_format::scientific, 770).ptr;
  end = std::find(exact.begin(), end, 'e');
  char *tie = &exact[digits.count == 1 ? 0 : digits.count];
  if (*tie < '5')
    return Rounding::Down;
  bool isAbove = *tie > '5' || std::any_of(tie + 1, end, [](char digit) { return digit > '0'; });
  return isAbove ? Rounding::Up : Rounding::HalfEven;
}

void DecimalFormat::format(Arena &arena, TextBuilder &out, int64_t value) const {
  Digits::Buffer buffer;
  format(arena, out, Digits::ofInteger(buffer, value));
}

void DecimalFormat::format(Arena &arena, TextBuilder &out, Digits digits) const {
  digits.point += multiplierExponent;
  print(arena, out, digits, Rounding::HalfEven);
}

void DecimalFormat::format(Arena &arena, TextBuilder &out, double value) const {
  if (std::isnan(value))
    return out.append(arena, notANumberSymbol);
  value *= powersOfTen[multiplierExponent];
  if (std::isinf(value)) {
    const Affixes &affixes = value < 0 ? negative : positive;
    for (Str part : {Str(affixes.prefix), infinitySymbol, Str(affixes.suffix)})
      out.append(arena, part);
    return;
  }
  Digits::Buffer buffer;
  Digits digits = Digits::ofDouble(buffer, value);
  int64_t keep = digitsToKeep(digits);
  Rounding mode = Rounding::HalfEven;
  // Java sees a lone 5 below 0.001 as "5.0" and takes it for an exact tie, except under `#,##0.###`.
  bool isStandard = groupingSize == 3 && minIntegerDigits == 1 && minFractionDigits == 0 &&
                    maxFractionDigits == 3 && !multiplierExponent;
  if (keep + 1 == digits.count && digits.at(keep) == '5' && (keep > 0 || digits.point > -3 || isStandard))
    mode = breakTie(value, digits);
  print(arena, out, digits, mode);
}

int64_t DecimalFormat::digitsToKeep(const Digits &digits) const {
  return (minExponentDigits ? maxIntegerDigits : digits.point) + maxFractionDigits;
}

void DecimalFormat::print(Arena &arena, TextBuilder &out, Digits digits, Rounding mode) const {
  digits.round(digitsToKeep(digits), mode);
  const Affixes &affixes = digits.negative ? negative : positive;
  out.append(arena, affixes.prefix);
  if (minExponentDigits)
    printScientific(arena, out, digits);
  else
    printFixed(arena, out, digits);
  out.append(arena, affixes.suffix);
}

void DecimalFormat::printFixed(Arena &arena, TextBuilder &out, const Digits &digits) const {
  int64_t fractionDigits = std::max(minFractionDigits, digits.count - digits.point);
  int64_t left = std::max({minIntegerDigits, digits.point, int64_t{fractionDigits == 0}});
  while (groupingSize && left > groupingSize) {
    int64_t afterGroup = (left - 1) / groupingSize * groupingSize;
    digits.appendTo(arena, out, digits.point - left, digits.point - afterGroup);
    out.append(arena, symbols.grouping);
    left = afterGroup;
  }
  digits.appendTo(arena, out, digits.point - left, digits.point);
  if (fractionDigits || alwaysShowsDecimal)
    out.append(arena, symbols.decimal);
  digits.appendTo(arena, out, digits.point, digits.point + fractionDigits);
}

void DecimalFormat::printScientific(Arena &arena, TextBuilder &out, const Digits &digits) const {
  int64_t integerDigits = minIntegerDigits;
  if (maxIntegerDigits > 1 && maxIntegerDigits > minIntegerDigits) {
    // Engineering notation: the exponent is a multiple of the mask's integer digits.
    int64_t excess = digits.isZero() ? 0 : (digits.point - 1) % maxIntegerDigits;
    integerDigits = 1 + excess + (excess < 0 ? maxIntegerDigits : 0);
  }
  int64_t total = std::max({digits.count, minIntegerDigits + minFractionDigits, integerDigits});
  digits.appendTo(arena, out, 0, integerDigits);
  if (total > integerDigits || alwaysShowsDecimal)
    out.append(arena, symbols.decimal);
  digits.appendTo(arena, out, integerDigits, total);

  Digits::Buffer buffer;
  Digits exponent = Digits::ofInteger(buffer, digits.isZero() ? 0 : digits.point - integerDigits);
  out.append(arena, 'E');
  if (exponent.negative)
    out.append(arena, symbols.minus);
  exponent.appendTo(arena, out, std::min<int64_t>(exponent.count - minExponentDigits, 0), exponent.count);
}

} // namespace ktrc
