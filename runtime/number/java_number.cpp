#include "runtime/number/java_number.h"

#include "runtime/base/builtin.h"
#include "runtime/number/digits.h"

#include <algorithm>
#include <charconv>

namespace ktrc {

Str javaIntegerText(Arena &arena, int64_t value) noexcept {
  Digits::Buffer buffer;
  return arena.copy({buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value).ptr});
}

Str javaNumberText(Arena &arena, double value) noexcept {
  if (!std::isfinite(value))
    return arena.copy(std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
  // One digit would identify it, but Java prints two.
  if (std::fabs(value) == 0x1p-1074)
    return arena.copy(value < 0 ? "-4.9E-324" : "4.9E-324");
  Digits::Buffer buffer;
  Digits digits = Digits::ofDouble(buffer, value);
  bool isPlain = digits.point >= -2 && digits.point <= 7;
  int64_t point = isPlain ? digits.point : 1;

  TextBuilder out = TextBuilder::start(arena, buffer.size());
  if (digits.negative)
    out.append(arena, '-');
  digits.appendTo(arena, out, std::min<int64_t>(point - 1, 0), point);
  out.append(arena, '.');
  digits.appendTo(arena, out, point, std::max(digits.count, point + 1));
  if (!isPlain) {
    out.append(arena, 'E');
    out.append(arena, {buffer.data(), std::to_chars(buffer.begin(), buffer.end(), digits.point - 1).ptr});
  }
  return out.finish(arena);
}

double roundDecimal(double value, int32_t places, Rounding mode) {
  if (!std::isfinite(value))
    return value;
  bool toNearest = mode == Rounding::HalfCeiling || (mode >= Rounding::HalfUp && mode <= Rounding::HalfEven);
  if (toNearest && static_cast<size_t>(places) < powersOfTen.size()) {
    // Away from a tie, the binary value rounds as its digits do. Adding zero clears a negative zero.
    double scaled = value * powersOfTen[places], nearest = std::nearbyint(scaled);
    if (std::fabs(scaled) < 1e12 && std::fabs(scaled - nearest) < 0.499)
      return nearest / powersOfTen[places] + 0.0;
  }
  Digits::Buffer buffer;
  Digits digits = Digits::ofDouble(buffer, value);
  digits.round(digits.point + places, mode);
  return digits.toDouble() + 0.0;
}

int64_t roundDecimal(int64_t value, int32_t places, Rounding mode) {
  if (places >= 0)
    return value;
  Digits::Buffer buffer;
  Digits digits = Digits::ofInteger(buffer, value);
  digits.round(digits.point + places, mode);
  // The result wraps, and from 64 zeros on it is a multiple of 2^64.
  int64_t result = 0;
  for (int64_t i = 0; i < std::min(digits.point, digits.count + 64); ++i)
    result = result * 10 + (digits.at(i) - '0');
  return digits.negative ? -result : result;
}

static Str integerText(Context &context, int64_t value) noexcept {
  return javaIntegerText(context.arena, value);
}
static Str numberText(Context &context, double value) noexcept {
  return javaNumberText(context.arena, value);
}
KTRC_BUILTIN(integer_java_text, integerText, Pure);
KTRC_BUILTIN(number_java_text, numberText, Pure);

template <class T>
static T roundTo(T value, int64_t places, int64_t mode) {
  return roundDecimal(value, static_cast<int32_t>(places), roundingNumbered(mode));
}
KTRC_BUILTIN(integer_round_to, roundTo<int64_t>, Pure);
KTRC_BUILTIN(number_round_to, roundTo<double>, Pure);

} // namespace ktrc
