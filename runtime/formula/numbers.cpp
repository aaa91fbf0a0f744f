// The numbers and truth values of formulas. All arithmetic is decimal.
#include "runtime/formula/numbers.h"

#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/number/big_number.h"

#include <algorithm>
#include <cmath>

namespace ktrc::formula {

BigNumber divide(Context &context, BigNumber dividend, BigNumber divisor) {
  constexpr int64_t places = 34;
  if (big::sign(divisor) == 0)
    fail("a formula divides {} by zero", big::toString(context.arena, dividend));
  return big::stripZeros(context.arena,
                         big::divideToScale(context.arena, dividend, divisor, places, Rounding::HalfUp), 0);
}
static BigNumber percent(Context &context, BigNumber value) {
  return divide(context, value, big::ofInteger(context.arena, 100));
}
KTRC_BUILTIN(formula_divide, divide, Pure);
KTRC_BUILTIN(formula_percent, percent, Pure);

static BigNumber power(Context &context, double base, double exponent) {
  double result = std::pow(base, exponent);
  if (!std::isfinite(result))
    fail("a formula raises {} to the power {}, which gives no number", base, exponent);
  return big::ofDouble(context.arena, result);
}
static BigNumber squareRoot(Context &context, double value) { return power(context, value, 0.5); }
KTRC_BUILTIN(formula_power, power, Pure);
KTRC_BUILTIN(formula_square_root, squareRoot, Pure);

static BigNumber floor(Context &context, BigNumber value) {
  return big::setScale(context.arena, value, 0, Rounding::Floor);
}
/// It has the sign of the divisor.
static BigNumber modulo(Context &context, BigNumber dividend, BigNumber divisor) {
  if (big::sign(divisor) == 0)
    fail("a formula takes a remainder by zero");
  BigNumber rest = big::remainder(context.arena, dividend, divisor);
  return big::sign(rest) * big::sign(divisor) < 0 ? big::add(context.arena, rest, divisor) : rest;
}
KTRC_BUILTIN(formula_floor, floor, Pure);
KTRC_BUILTIN(formula_modulo, modulo, Pure);

template <int parity>
static bool hasParity(Context &context, BigNumber value) noexcept {
  return (big::toInteger(context.arena, value) & 1) == parity;
}
/// Away from zero.
template <int parity>
static BigNumber roundToParity(Context &context, BigNumber value) {
  BigNumber whole = big::setScale(context.arena, value, 0, Rounding::Up);
  int step = hasParity<parity>(context, whole) ? 0 : big::sign(value) < 0 ? -1 : 1;
  return big::add(context.arena, whole, big::ofInteger(context.arena, step));
}
KTRC_BUILTIN(formula_is_even, hasParity<0>, Pure);
KTRC_BUILTIN(formula_is_odd, hasParity<1>, Pure);
KTRC_BUILTIN(formula_even, roundToParity<0>, Pure);
KTRC_BUILTIN(formula_odd, roundToParity<1>, Pure);

static BigNumber least(BigNumber a, BigNumber b) noexcept { return big::compare(b, a) < 0 ? b : a; }
static BigNumber greatest(BigNumber a, BigNumber b) noexcept { return big::compare(b, a) > 0 ? b : a; }
KTRC_BUILTIN(formula_least, least, Pure);
KTRC_BUILTIN(formula_greatest, greatest, Pure);

static int64_t toInt(int64_t value) noexcept { return std::clamp<int64_t>(value, INT32_MIN, INT32_MAX); }
static bool isNumeric(Context &context, Str text) {
  return big::parse(context.arena, trimAscii(text)).has_value();
}
static BigNumber numberOfText(Context &context, Str text) {
  std::optional<BigNumber> number = big::parse(context.arena, trimAscii(text));
  if (!number)
    fail("a formula needs a number, and '{}' is none", text);
  return *number;
}
KTRC_BUILTIN(formula_to_int, toInt, Pure);
KTRC_BUILTIN(formula_is_numeric, isNumeric, Pure);
KTRC_BUILTIN(formula_number_of_text, numberOfText, Pure);

static Str logicalText(Context &context, bool value) noexcept {
  return context.arena.copy(value ? "TRUE" : "FALSE");
}
static bool logicalOfText(Str text) noexcept { return equalsIgnoringAsciiCase(text, "true"); }
KTRC_BUILTIN(formula_logical_text, logicalText, Pure);
KTRC_BUILTIN(formula_logical_of_text, logicalOfText, Pure);

} // namespace ktrc::formula
