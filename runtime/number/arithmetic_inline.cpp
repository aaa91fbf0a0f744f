// Java's arithmetic on Integers and Numbers, beyond the operators that cannot fail.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/number/java_number.h"

namespace ktrc {

static int64_t divideIntegers(int64_t a, int64_t b) {
  if (b == 0) [[unlikely]]
    fail("cannot divide {} by zero", a);
  return b == -1 ? -a : a / b;
}
static int64_t integerRemainder(int64_t a, int64_t b) { return a - divideIntegers(a, b) * b; }
static int64_t integerAbs(int64_t value) noexcept { return value < 0 ? -value : value; }
static int64_t compareIntegers(int64_t a, int64_t b) noexcept { return (a > b) - (a < b); }
static double integerToNumber(int64_t value) noexcept { return static_cast<double>(value); }
static bool integerToBoolean(int64_t value) noexcept { return value != 0; }
KTRC_BUILTIN(integer_divide, divideIntegers, Pure);
KTRC_BUILTIN(integer_remainder, integerRemainder, Pure);
KTRC_BUILTIN(integer_abs, integerAbs, Pure);
KTRC_BUILTIN(integer_compare, compareIntegers, Pure);
KTRC_BUILTIN(integer_to_number, integerToNumber, Pure);
KTRC_BUILTIN(integer_to_boolean, integerToBoolean, Pure);

static double divideNumbers(double a, double b) noexcept { return a / b; }
static double numberRemainder(double a, double b) noexcept { return std::fmod(a, b); }
static double numberAbs(double value) noexcept { return std::fabs(value); }
static double squareRoot(double value) noexcept { return std::sqrt(value); }
static double numberCeil(double value) noexcept { return std::ceil(value); }
static double numberFloor(double value) noexcept { return std::floor(value); }
static int64_t compareNumbers(double a, double b) noexcept { return compareDoubles(a, b); }
KTRC_BUILTIN(number_divide, divideNumbers, Pure);
KTRC_BUILTIN(number_remainder, numberRemainder, Pure);
KTRC_BUILTIN(number_abs, numberAbs, Pure);
KTRC_BUILTIN(number_sqrt, squareRoot, Pure);
KTRC_BUILTIN(number_ceil, numberCeil, Pure);
KTRC_BUILTIN(number_floor, numberFloor, Pure);
KTRC_BUILTIN(number_compare, compareNumbers, Pure);
KTRC_BUILTIN(number_round, roundToLong, Pure);
KTRC_BUILTIN(number_truncate, truncateToLong, Pure);

} // namespace ktrc
