// The built-ins on BigNumbers.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/engine/step_run.h"
#include "runtime/number/big_number.h"

#include <algorithm>
#include <charconv>

namespace ktrc {

/// Gives a function that takes an arena the context's.
template <auto function, class Signature = decltype(function)>
struct InArena;
template <auto function, class Result, class... Parameters, bool cannotFail>
struct InArena<function, Result (*)(Arena &, Parameters...) noexcept(cannotFail)> {
  static Result call(Context &context, Parameters... parameters) noexcept(cannotFail) {
    return function(context.arena, parameters...);
  }
};
KTRC_BUILTIN(big_of_integer, InArena<big::ofInteger>::call, Pure);
KTRC_BUILTIN(big_of_number, InArena<big::ofDouble>::call, Pure);
KTRC_BUILTIN(big_to_integer, InArena<big::toInteger>::call, Pure);
KTRC_BUILTIN(big_to_number, InArena<big::toDouble>::call, Pure);
KTRC_BUILTIN(big_java_text, InArena<big::toString>::call, Pure);
KTRC_BUILTIN(big_plain_text, InArena<big::toPlainString>::call, Pure);
KTRC_BUILTIN(big_add, InArena<big::add>::call, Pure);
KTRC_BUILTIN(big_subtract, InArena<big::subtract>::call, Pure);
KTRC_BUILTIN(big_multiply, InArena<big::multiply>::call, Pure);
KTRC_BUILTIN(big_remainder, InArena<big::remainder>::call, Pure);

static int64_t bigSign(BigNumber value) noexcept { return big::sign(value); }
static int64_t compareBig(BigNumber a, BigNumber b) noexcept { return big::compare(a, b); }
/// BigDecimal.equals, to which 1.0 and 1.00 differ.
static bool areIdentical(BigNumber a, BigNumber b) noexcept { return a.encoded == b.encoded; }
static BigNumber bigAbs(Context &context, BigNumber value) noexcept {
  return big::sign(value) < 0 ? big::negate(context.arena, value) : value;
}
static BigNumber roundBig(Context &context, BigNumber value, int64_t places, int64_t mode) {
  return big::setScale(context.arena, value, static_cast<int32_t>(places), roundingNumbered(mode));
}
/// A whole number gets a scale of zero, and any other stays as it is.
static BigNumber dropZeroFraction(Context &context, BigNumber value) noexcept {
  BigNumber whole = big::setScale(context.arena, value, 0, Rounding::Down);
  return big::compare(whole, value) == 0 ? whole : value;
}
static BigNumber stripAllZeros(Context &context, BigNumber value) noexcept {
  return big::stripZeros(context.arena, value);
}
KTRC_BUILTIN(big_strip_zeros, stripAllZeros, Pure);
KTRC_BUILTIN(big_sign, bigSign, Pure);
KTRC_BUILTIN(big_compare, compareBig, Pure);
KTRC_BUILTIN(big_identical, areIdentical, Pure);
KTRC_BUILTIN(big_abs, bigAbs, Pure);
KTRC_BUILTIN(big_round_to, roundBig, Pure);
KTRC_BUILTIN(big_drop_zero_fraction, dropZeroFraction, Pure);

static const big::Precision &divisionPrecision(Context &context, const StepRun &step) {
  auto &precision = context.arena.make<big::Precision>();
  std::string digits = step.variables.get("KETTLE_BIGDECIMAL_DIVISION_PRECISION", "-1");
  const char *end = digits.data() + digits.size();
  if (auto read = std::from_chars(digits.data(), end, precision.digits);
      read.ptr != end || read.ec != std::errc())
    fail("KETTLE_BIGDECIMAL_DIVISION_PRECISION is `{}`, which is no whole number", digits);
  precision.digits = std::max<int64_t>(precision.digits, 0);

  constexpr std::array<std::string_view, 8> modes = {"UP",      "DOWN",      "CEILING",   "FLOOR",
                                                     "HALF_UP", "HALF_DOWN", "HALF_EVEN", "UNNECESSARY"};
  const auto *mode = std::ranges::find(modes, step.variables.get("KETTLE_BIGDECIMAL_DIVISION_ROUNDING_MODE"));
  precision.mode = mode == modes.end() ? Rounding::HalfEven : roundingNumbered(mode - modes.begin());
  return precision;
}

/// A quotient that cannot be exact gets 34 digits.
static BigNumber divideBig(Context &context, BigNumber a, BigNumber b, const big::Precision &precision) {
  if (std::optional<BigNumber> quotient = big::divide(context.arena, a, b, precision))
    return *quotient;
  return big::divide(context.arena, a, b, big::decimal128).value();
}
KTRC_BUILTIN(big_division_precision, divisionPrecision, PerRun);
KTRC_BUILTIN(big_divide, divideBig, PerRun);

} // namespace ktrc
