// java.lang.Math
#include "runtime/java/support.h"

#include <cmath>

namespace ktrc::java {

template <double (*function)(double)>
static double unary(double x) noexcept {
  return function(x);
}
template <double (*function)(double, double)>
static double binary(double x, double y) noexcept {
  return function(x, y);
}
KTRC_BUILTIN(java_sin, unary<std::sin>, Pure);
KTRC_BUILTIN(java_cos, unary<std::cos>, Pure);
KTRC_BUILTIN(java_tan, unary<std::tan>, Pure);
KTRC_BUILTIN(java_asin, unary<std::asin>, Pure);
KTRC_BUILTIN(java_acos, unary<std::acos>, Pure);
KTRC_BUILTIN(java_atan, unary<std::atan>, Pure);
KTRC_BUILTIN(java_sinh, unary<std::sinh>, Pure);
KTRC_BUILTIN(java_cosh, unary<std::cosh>, Pure);
KTRC_BUILTIN(java_tanh, unary<std::tanh>, Pure);
KTRC_BUILTIN(java_exp, unary<std::exp>, Pure);
KTRC_BUILTIN(java_log, unary<std::log>, Pure);
KTRC_BUILTIN(java_log10, unary<std::log10>, Pure);
KTRC_BUILTIN(java_log1p, unary<std::log1p>, Pure);
KTRC_BUILTIN(java_cbrt, unary<std::cbrt>, Pure);
KTRC_BUILTIN(java_rint, unary<std::rint>, Pure);
KTRC_BUILTIN(java_atan2, binary<std::atan2>, Pure);
KTRC_BUILTIN(java_hypot, binary<std::hypot>, Pure);

static double power(double x, double y) noexcept {
  return std::isnan(y) || (std::fabs(x) == 1 && std::isinf(y)) ? NAN : std::pow(x, y);
}
static double larger(double x, double y) noexcept {
  return std::isnan(x) || x > y || (x == y && std::signbit(y)) ? x : y;
}
static double smaller(double x, double y) noexcept { return -larger(-x, -y); }
static double signum(double x) noexcept { return x > 0 ? 1 : x < 0 ? -1 : x; }
static int64_t floorModulus(int64_t x, int64_t y) {
  if (y == 0)
    throwJava("java.lang.ArithmeticException", "/ by zero");
  int64_t rest = y == -1 ? 0 : x % y;
  return rest != 0 && (rest ^ y) < 0 ? rest + y : rest;
}
static int64_t floorQuotient(int64_t x, int64_t y) {
  return y == -1 ? -x : floorModulus(x, y) == x % y ? x / y : x / y - 1;
}
static int64_t exactInt(int64_t value) {
  if (value != static_cast<int32_t>(value))
    throwJava("java.lang.ArithmeticException", "integer overflow");
  return value;
}
KTRC_BUILTIN(java_pow, power, Pure);
KTRC_BUILTIN(java_max, larger, Pure);
KTRC_BUILTIN(java_min, smaller, Pure);
KTRC_BUILTIN(java_signum, signum, Pure);
KTRC_BUILTIN(java_floor_mod, floorModulus, Pure);
KTRC_BUILTIN(java_floor_div, floorQuotient, Pure);
KTRC_BUILTIN(java_exact_int, exactInt, Pure);

KTRC_JAVA_CLASS(Math, "java.lang.Math", Object, R"(
  static double PI = 3.141592653589793
  static double E = 2.718281828459045
  static int abs(int) = java.to_int(integer.abs($0))
  static long abs(long) = integer.abs($0)
  static float abs(float) = number.abs($0)
  static double abs(double) = number.abs($0)
  static int max(int, int) = value.select(integer.less($0, $1), $1, $0)
  static long max(long, long) = value.select(integer.less($0, $1), $1, $0)
  static float max(float, float) = java.max($0, $1)
  static double max(double, double) = java.max($0, $1)
  static int min(int, int) = value.select(integer.less($0, $1), $0, $1)
  static long min(long, long) = value.select(integer.less($0, $1), $0, $1)
  static float min(float, float) = java.min($0, $1)
  static double min(double, double) = java.min($0, $1)
  static long round(double) = number.round($0)
  static int round(float) = java.truncate_to_int(integer.to_number(number.round($0)))
  static int floorMod(int, int) = java.floor_mod($0, $1)
  static long floorMod(long, long) = java.floor_mod($0, $1)
  static int floorDiv(int, int) = java.to_int(java.floor_div($0, $1))
  static long floorDiv(long, long) = java.floor_div($0, $1)
  static int toIntExact(long) = java.exact_int($0)
  static double floor(double) = number.floor($0)
  static double ceil(double) = number.ceil($0)
  static double rint(double) = java.rint($0)
  static double signum(double) = java.signum($0)
  static double sqrt(double) = number.sqrt($0)
  static double cbrt(double) = java.cbrt($0)
  static double pow(double, double) = java.pow($0, $1)
  static double exp(double) = java.exp($0)
  static double log(double) = java.log($0)
  static double log10(double) = java.log10($0)
  static double log1p(double) = java.log1p($0)
  static double sin(double) = java.sin($0)
  static double cos(double) = java.cos($0)
  static double tan(double) = java.tan($0)
  static double asin(double) = java.asin($0)
  static double acos(double) = java.acos($0)
  static double atan(double) = java.atan($0)
  static double atan2(double, double) = java.atan2($0, $1)
  static double sinh(double) = java.sinh($0)
  static double cosh(double) = java.cosh($0)
  static double tanh(double) = java.tanh($0)
  static double hypot(double, double) = java.hypot($0, $1)
  static double toRadians(double) = number.multiply(number.divide($0, 180.0), 3.141592653589793)
  static double toDegrees(double) = number.divide(number.multiply($0, 180.0), 3.141592653589793)
  static double random() = java.random()
)");

} // namespace ktrc::java
