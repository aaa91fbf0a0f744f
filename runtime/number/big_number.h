// java.math.BigDecimal: an integer of any size, and a scale that counts the digits after the decimal point.
//
// Results go into the arena. Those that fit 128 bits are computed in registers, and the rest by GMP.
#pragma once

#include "runtime/number/digits.h"

namespace ktrc::big {

/// java.math.MathContext. A precision of zero means exact.
struct Precision {
  int64_t digits = 0;
  Rounding mode = Rounding::HalfUp;
};

inline constexpr Precision decimal128 = {34, Rounding::HalfEven};

BigNumber ofInteger(Arena &arena, int64_t value) noexcept;
/// BigDecimal.valueOf: the digits that Double.toString prints. Throws unless the value is finite.
BigNumber ofDouble(Arena &arena, double value);
/// Trailing zeros count towards the scale.
BigNumber ofDigits(Arena &arena, const Digits &digits);
/// The syntax of `new BigDecimal(text)`.
std::optional<BigNumber> parse(Arena &arena, Str text);

Digits digitsOf(Arena &arena, BigNumber value) noexcept;
/// The low 64 bits of the whole part.
int64_t toInteger(Arena &arena, BigNumber value) noexcept;
double toDouble(Arena &arena, BigNumber value) noexcept;
Str toString(Arena &arena, BigNumber value) noexcept;
Str toPlainString(Arena &arena, BigNumber value) noexcept;

int sign(BigNumber value) noexcept;
int32_t scale(BigNumber value) noexcept;
/// By value, so 1.0 equals 1.00.
int compare(BigNumber a, BigNumber b) noexcept;

BigNumber negate(Arena &arena, BigNumber value) noexcept;
BigNumber add(Arena &arena, BigNumber a, BigNumber b);
BigNumber subtract(Arena &arena, BigNumber a, BigNumber b);
BigNumber multiply(Arena &arena, BigNumber a, BigNumber b);
/// Nothing if the result is to be exact and its digits never end. Throws for a divisor of zero.
std::optional<BigNumber> divide(Arena &arena, BigNumber a, BigNumber b, Precision precision);
BigNumber divideToScale(Arena &arena, BigNumber a, BigNumber b, int64_t scale, Rounding mode);
/// It has the sign of `a`.
BigNumber remainder(Arena &arena, BigNumber a, BigNumber b);
BigNumber setScale(Arena &arena, BigNumber value, int64_t scale, Rounding mode);
/// Drops trailing zeros, as long as the scale is above `minScale`.
BigNumber stripZeros(Arena &arena, BigNumber value, int64_t minScale = INT32_MIN);

} // namespace ktrc::big
