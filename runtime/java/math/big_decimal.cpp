// BigDecimal, RoundingMode and MathContext. A MathContext travels as eight times its precision, plus its
// mode.
#include "runtime/java/math/big.h"
#include "runtime/java/support.h"
#include "runtime/number/big_encoding.h"
#include "runtime/number/big_number.h"

#include <cmath>

namespace ktrc::java {

constexpr Str arithmetic = "java.lang.ArithmeticException";

static BigNumber parse(Context &context, Str text) {
  if (std::optional<BigNumber> number = big::parse(context.arena, text))
    return *number;
  throwJava("java.lang.NumberFormatException", fmt::format("`{}` is no decimal number", text));
}

BigNumber exactly(Arena &arena, double value) {
  if (!std::isfinite(value))
    throwJava("java.lang.NumberFormatException", "Infinite or NaN");
  int exponent = 0;
  std::frexp(value, &exponent);
  std::string digits = fmt::format("{:.{}f}", value, std::max(53 - exponent, 0));
  return big::stripZeros(arena, *big::parse(arena, arena.copy(digits)), 0);
}
static BigNumber exactValue(Context &context, double value) { return exactly(context.arena, value); }

static int64_t scaleOf(BigNumber value) noexcept { return big::scale(value); }
static int64_t precisionOf(Context &context, BigNumber value) noexcept {
  return std::max<int64_t>(big::digitsOf(context.arena, value).count, 1);
}
/// The same digits under another scale.
static BigNumber rescaled(Context &context, BigNumber value, int64_t scale) {
  big::Wide unscaled(value);
  return big::encode(context.arena, unscaled, scale);
}
static BigNumber setScale(Context &context, BigNumber value, int64_t scale, int64_t mode) {
  return throwingAs(arithmetic,
                    [&] { return big::setScale(context.arena, value, scale, roundingNumbered(mode)); });
}
static BigNumber movePointLeft(Context &context, BigNumber value, int64_t places) {
  BigNumber moved = rescaled(context, value, big::scale(value) + places);
  return big::scale(moved) < 0 ? big::setScale(context.arena, moved, 0, Rounding::Down) : moved;
}
static BigNumber divide(Context &context, BigNumber a, BigNumber b, int64_t settings) {
  big::Precision precision{settings / 8, roundingNumbered(settings % 8)};
  if (auto quotient = throwingAs(arithmetic, [&] { return big::divide(context.arena, a, b, precision); }))
    return *quotient;
  throwJava(arithmetic, "Non-terminating decimal expansion; no exact representable decimal result.");
}
static BigNumber divideToScale(Context &context, BigNumber a, BigNumber b, int64_t scale, int64_t mode) {
  return throwingAs(arithmetic,
                    [&] { return big::divideToScale(context.arena, a, b, scale, roundingNumbered(mode)); });
}
static BigNumber remainder(Context &context, BigNumber a, BigNumber b) {
  return throwingAs(arithmetic, [&] { return big::remainder(context.arena, a, b); });
}
static BigNumber round(Context &context, BigNumber value, int64_t settings) {
  // Rounding up may add a digit, which a second round drops.
  for (int64_t excess; settings >= 8 && (excess = precisionOf(context, value) - settings / 8) > 0;)
    value = setScale(context, value, big::scale(value) - excess, settings % 8);
  return value;
}
static BigNumber power(Context &context, BigNumber value, int64_t exponent) {
  if (exponent < 0 || exponent * precisionOf(context, value) > 100'000'000)
    throwJava(arithmetic, "the exponent is negative or too large");
  big::Wide unscaled(value);
  mpz_pow_ui(unscaled, unscaled, exponent);
  return big::encode(context.arena, unscaled, big::scale(value) * exponent);
}
static BigNumber negate(Context &context, BigNumber value) noexcept {
  return big::negate(context.arena, value);
}
static BigNumber stripZeros(Context &context, BigNumber value) {
  return big::stripZeros(context.arena, value);
}
static int64_t exactLong(Context &context, BigNumber value) {
  if (std::optional<int64_t> whole = big::digitsOf(context.arena, value).toExactInteger())
    return *whole;
  throwJava(arithmetic, "Rounding necessary, or overflow");
}
KTRC_BUILTIN(java_big_parse, parse, Pure);
KTRC_BUILTIN(java_big_exact, exactValue, Pure);
KTRC_BUILTIN(java_big_scale, scaleOf, Pure);
KTRC_BUILTIN(java_big_precision, precisionOf, Pure);
KTRC_BUILTIN(java_big_rescaled, rescaled, Pure);
KTRC_BUILTIN(java_big_set_scale, setScale, Pure);
KTRC_BUILTIN(java_big_move_left, movePointLeft, Pure);
KTRC_BUILTIN(java_big_divide, divide, Pure);
KTRC_BUILTIN(java_big_divide_to_scale, divideToScale, Pure);
KTRC_BUILTIN(java_big_remainder, remainder, Pure);
KTRC_BUILTIN(java_big_round, round, Pure);
KTRC_BUILTIN(java_big_power, power, Pure);
KTRC_BUILTIN(java_big_negate, negate, Pure);
KTRC_BUILTIN(java_big_strip_zeros, stripZeros, Pure);
KTRC_BUILTIN(java_big_exact_long, exactLong, Pure);

#define MODES(prefix)                                                                                        \
  prefix "UP = 0\n" prefix "DOWN = 1\n" prefix "CEILING = 2\n" prefix "FLOOR = 3\n" prefix                   \
         "HALF_UP = 4\n" prefix "HALF_DOWN = 5\n" prefix "HALF_EVEN = 6\n" prefix "UNNECESSARY = 7\n"

#define BIG_NUMBER                                                                                           \
  "static Self ZERO = big.of_integer(0)\n"                                                                   \
  "static Self ONE = big.of_integer(1)\n"                                                                    \
  "static Self TEN = big.of_integer(10)\n"                                                                   \
  "static Self valueOf(long) = big.of_integer($0)\n"                                                         \
  "Self add(Self) = big.add($0, $1)\n"                                                                       \
  "Self subtract(Self) = big.subtract($0, $1)\n"                                                             \
  "Self multiply(Self) = big.multiply($0, $1)\n"                                                             \
  "Self remainder(Self) = java.big_remainder($0, $1)\n"                                                      \
  "Self pow(int) = java.big_power($0, $1)\n"                                                                 \
  "Self negate() = java.big_negate($0)\n"                                                                    \
  "Self abs() = big.abs($0)\n"                                                                               \
  "Self max(Self) = value.select(integer.less(big.compare($0, $1), 0), $1, $0)\n"                            \
  "Self min(Self) = value.select(integer.less(0, big.compare($0, $1)), $1, $0)\n"                            \
  "int signum() = big.sign($0)\n"                                                                            \
  "int compareTo(Self) = integer.compare(big.compare($0, $1), 0)\n"                                          \
  "long longValue() = big.to_integer($0)\n"                                                                  \
  "long longValueExact() = java.big_exact_long($0)\n"                                                        \
  "int intValue() = java.to_int(big.to_integer($0))\n"                                                       \
  "int intValueExact() = java.exact_int(java.big_exact_long($0))\n"                                          \
  "double doubleValue() = big.to_number($0)\n"                                                               \
  "String toString() = big.java_text($0)\n"

KTRC_JAVA_CLASS(RoundingMode, "java.math.RoundingMode", Integer, MODES("static RoundingMode "));
KTRC_JAVA_CLASS(MathContext, "java.math.MathContext", Integer, R"(
  new(int) = integer.add(integer.multiply($0, 8), 4)
  new(int, RoundingMode) = integer.add(integer.multiply($0, 8), $1)
  static MathContext UNLIMITED = 4
  static MathContext DECIMAL32 = 62
  static MathContext DECIMAL64 = 134
  static MathContext DECIMAL128 = 278
)");
KTRC_JAVA_CLASS(BigDecimal, "java.math.BigDecimal : Number Comparable", BigNumber,
                BIG_NUMBER MODES("static int ROUND_") R"(
  new(String) = java.big_parse($0)
  new(String, MathContext) = java.big_round(java.big_parse($0), $1)
  new(long) = big.of_integer($0)
  new(double) = java.big_exact($0)
  new(double, MathContext) = java.big_round(java.big_exact($0), $1)
  new(BigInteger) = $0
  new(BigInteger, int) = java.big_rescaled($0, $1)
  static Self valueOf(double) = big.of_number($0)
  static Self valueOf(long, int) = java.big_rescaled(big.of_integer($0), $1)
  Self add(Self, MathContext) = java.big_round(big.add($0, $1), $2)
  Self subtract(Self, MathContext) = java.big_round(big.subtract($0, $1), $2)
  Self multiply(Self, MathContext) = java.big_round(big.multiply($0, $1), $2)
  Self divide(Self) = java.big_divide($0, $1, 4)
  Self divide(Self, MathContext) = java.big_divide($0, $1, $2)
  Self divide(Self, int) = java.big_divide_to_scale($0, $1, java.big_scale($0), $2)
  Self divide(Self, RoundingMode) = java.big_divide_to_scale($0, $1, java.big_scale($0), $2)
  Self divide(Self, int, int) = java.big_divide_to_scale($0, $1, $2, $3)
  Self divide(Self, int, RoundingMode) = java.big_divide_to_scale($0, $1, $2, $3)
  Self round(MathContext) = java.big_round($0, $1)
  Self setScale(int) = java.big_set_scale($0, $1, 7)
  Self setScale(int, int) = java.big_set_scale($0, $1, $2)
  Self setScale(int, RoundingMode) = java.big_set_scale($0, $1, $2)
  Self stripTrailingZeros() = java.big_strip_zeros($0)
  Self movePointLeft(int) = java.big_move_left($0, $1)
  Self movePointRight(int) = java.big_move_left($0, integer.subtract(0, $1))
  Self scaleByPowerOfTen(int) = java.big_rescaled($0, integer.subtract(java.big_scale($0), $1))
  int scale() = java.big_scale($0)
  int precision() = java.big_precision($0)
  BigInteger unscaledValue() = java.big_rescaled($0, 0)
  BigInteger toBigInteger() = java.big_set_scale($0, 0, 1)
  BigInteger toBigIntegerExact() = java.big_set_scale($0, 0, 7)
  String toPlainString() = big.plain_text($0)
)");
KTRC_JAVA_CLASS(BigInteger, "java.math.BigInteger : Number Comparable", BigNumber, BIG_NUMBER R"(
  new(String) = java.whole_parse($0, 10)
  new(String, int) = java.whole_parse($0, $1)
  new(byte[]) = java.whole_of_bytes($0, null:Integer)
  new(int, byte[]) = java.whole_of_bytes($1, $0)
  Self divide(Self) = java.big_divide_to_scale($0, $1, 0, 1)
  Self mod(Self) = java.whole_mod_power($0, big.of_integer(1), $1)
  Self modPow(Self, Self) = java.whole_mod_power($0, $1, $2)
  Self gcd(Self) = java.whole_gcd($0, $1)
  Self and(Self) = java.whole_and($0, $1)
  Self or(Self) = java.whole_or($0, $1)
  Self xor(Self) = java.whole_xor($0, $1)
  Self shiftLeft(int) = java.whole_shift($0, $1)
  Self shiftRight(int) = java.whole_shift($0, integer.subtract(0, $1))
  int bitLength() = java.whole_bit_length($0)
  byte[] toByteArray() = java.whole_bytes($0)
  String toString(int) = java.whole_text($0, $1)
)");

} // namespace ktrc::java
