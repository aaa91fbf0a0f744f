// BigNumbers from and to digits, text and primitive numbers.
#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/number/big_encoding.h"
#include "runtime/number/big_number.h"
#include "runtime/number/java_number.h"

#include <algorithm>
#include <charconv>

namespace ktrc::big {

BigNumber ofInteger(Arena &arena, int64_t value) noexcept { return encode(arena, value, 0); }

BigNumber ofDouble(Arena &arena, double value) {
  Str text = javaNumberText(arena, value);
  if (std::optional<BigNumber> number = parse(arena, text))
    return *number;
  fail("{} cannot be a BigNumber", text);
}

BigNumber ofDigits(Arena &arena, const Digits &digits) {
  Str text(digits.data, digits.count);
  if (digits.count <= 38) {
    Int128 magnitude = 0;
    for (char digit : text)
      magnitude = magnitude * 10 + (digit - '0');
    return encode(arena, digits.negative ? -magnitude : magnitude, digits.count - digits.point);
  }
  Wide unscaled;
  mpz_set_str(unscaled, std::string(text).c_str(), 10);
  if (digits.negative)
    mpz_neg(unscaled, unscaled);
  return encode(arena, unscaled, digits.count - digits.point);
}

/// Drops a leading sign, and says whether it was a minus.
static bool takeSign(Str &text) {
  bool negative = text.starts_with('-');
  text.remove_prefix(negative || text.starts_with('+'));
  return negative;
}

std::optional<BigNumber> parse(Arena &arena, Str text) {
  Digits digits{.data = arena.allocate(text.size()), .negative = takeSign(text)};
  int64_t scale = 0;
  if (size_t mark = text.find_first_of("eE"); mark != Str::npos) {
    Str exponent = text.substr(mark + 1);
    bool negative = takeSign(exponent);
    uint32_t magnitude = 0;
    auto [end, error] = std::from_chars(exponent.begin(), exponent.end(), magnitude);
    if (error != std::errc() || end != exponent.end())
      return std::nullopt;
    scale = negative ? magnitude : -int64_t{magnitude};
    text = text.substr(0, mark);
  }
  bool inFraction = false;
  for (char c : text) {
    if (c == '.' && !std::exchange(inFraction, true))
      continue;
    if (!isAsciiDigit(c))
      return std::nullopt;
    scale += inFraction;
    if (c != '0' || digits.count > 0)
      digits.data[digits.count++] = c;
  }
  if (text.size() == size_t{inFraction})
    return std::nullopt;
  digits.point = digits.count - scale;
  return ofDigits(arena, digits);
}

Digits digitsOf(Arena &arena, BigNumber value) noexcept {
  Digits digits;
  if (std::optional<Int128> small = narrow(value); small && *small == static_cast<int64_t>(*small)) {
    digits = Digits::ofInteger(*arena.allocateArray<Digits::Buffer>(1), static_cast<int64_t>(*small));
  } else {
    Wide unscaled(value);
    digits.negative = unscaled.sign() < 0;
    digits.data =
        mpz_get_str(arena.allocate(mpz_sizeinbase(unscaled, 10) + 2), 10, unscaled) + digits.negative;
    digits.count = static_cast<int64_t>(std::strlen(digits.data));
  }
  digits.point = digits.count - scale(value);
  return digits;
}

int64_t toInteger(Arena &arena, BigNumber value) noexcept {
  BigNumber whole = setScale(arena, value, 0, Rounding::Down);
  if (std::optional<Int128> small = narrow(whole))
    return static_cast<int64_t>(*small);
  return sign(whole) * static_cast<int64_t>(mpz_getlimbn(Wide(whole), 0));
}

double toDouble(Arena &arena, BigNumber value) noexcept { return digitsOf(arena, value).toDouble(); }

/// Prints the digits with `point` of them before the decimal point, and at least `total` in all.
static TextBuilder printAround(Arena &arena, const Digits &digits, int64_t point, int64_t total) {
  TextBuilder out = TextBuilder::start(arena, digits.count + 16);
  if (digits.negative)
    out.append(arena, '-');
  digits.appendTo(arena, out, digits.isZero() ? point - 1 : std::min<int64_t>(point - 1, 0), point);
  if (total > point)
    out.append(arena, '.');
  digits.appendTo(arena, out, point, total);
  return out;
}

Str toPlainString(Arena &arena, BigNumber value) noexcept {
  Digits digits = digitsOf(arena, value);
  return printAround(arena, digits, digits.point, digits.count).finish(arena);
}

Str toString(Arena &arena, BigNumber value) noexcept {
  Digits digits = digitsOf(arena, value);
  int64_t exponent = digits.point - !digits.isZero();
  if (scale(value) >= 0 && exponent >= -6)
    return toPlainString(arena, value);
  Str exponentText = javaIntegerText(arena, exponent);
  TextBuilder out = printAround(arena, digits, 1, digits.count);
  out.append(arena, exponent < 0 ? "E" : "E+");
  out.append(arena, exponentText);
  return out.finish(arena);
}

} // namespace ktrc::big
