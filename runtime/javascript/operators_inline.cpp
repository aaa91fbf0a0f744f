// The small built-ins behind JavaScript's operators and tags.
#include "runtime/base/builtin.h"
#include "runtime/javascript/errors.h"
#include "runtime/javascript/numbers.h"
#include "runtime/javascript/tag.h"

namespace ktrc::javascript {

static bool hasShape(int64_t tag, int64_t shape) noexcept { return static_cast<Shape>(tag) == shape; }
/// A field's object differs from that of every other field, and from those of the million rows before it.
static int64_t fieldTag(int64_t shape, int64_t field, int64_t row) noexcept {
  return static_cast<int64_t>(static_cast<uint64_t>(row << 12 | (field + 1)) << 32) | shape;
}
static bool sameIdentity(int64_t a, int64_t b) noexcept { return a == b && a >> 32 != 0; }
KTRC_BUILTIN(js_has_shape, hasShape, Pure);
KTRC_BUILTIN(js_field_tag, fieldTag, Pure);
KTRC_BUILTIN(js_same_identity, sameIdentity, Pure);

static void throwError(Str kind, Str message) { throwScriptError(kind, message); }
KTRC_BUILTIN(js_throw, throwError, Mutates);

static int64_t wrapInt32(int64_t number) noexcept { return static_cast<int32_t>(number); }
static int64_t toInt32(double number) noexcept {
  return std::fabs(number) < 0x1p63 ? wrapInt32(static_cast<int64_t>(number)) : hugeToInt32(number);
}
static int64_t bitAnd(int64_t a, int64_t b) noexcept { return a & b; }
static int64_t bitOr(int64_t a, int64_t b) noexcept { return a | b; }
static int64_t bitXor(int64_t a, int64_t b) noexcept { return a ^ b; }
static int64_t shiftLeft(int64_t a, int64_t b) noexcept { return wrapInt32(a << (b & 31)); }
static int64_t shiftRight(int64_t a, int64_t b) noexcept { return a >> (b & 31); }
static int64_t shiftUnsigned(int64_t a, int64_t b) noexcept { return static_cast<uint32_t>(a) >> (b & 31); }
KTRC_BUILTIN(js_wrap_int32, wrapInt32, Pure);
KTRC_BUILTIN(js_to_int32, toInt32, Pure);
KTRC_BUILTIN(js_and, bitAnd, Pure);
KTRC_BUILTIN(js_or, bitOr, Pure);
KTRC_BUILTIN(js_xor, bitXor, Pure);
KTRC_BUILTIN(js_shift_left, shiftLeft, Pure);
KTRC_BUILTIN(js_shift_right, shiftRight, Pure);
KTRC_BUILTIN(js_shift_unsigned, shiftUnsigned, Pure);

static bool isTruthy(double number) noexcept { return number < 0 || number > 0; }
static bool isWithin(int64_t index, int64_t length) noexcept { return index >= 0 && index < length; }
static int64_t clampInteger(int64_t number) noexcept {
  constexpr int64_t most = int64_t{1} << 40;
  return number > most ? most : number < -most ? -most : number;
}
static double remainderOf(double a, double b) noexcept {
  if (isWhole(a) && isWhole(b) && b > 0)
    return std::copysign(static_cast<double>(static_cast<int64_t>(a) % static_cast<int64_t>(b)), a);
  return std::fmod(a, b);
}
static double roundHalfUp(double number) noexcept {
  return std::fabs(number) < 0x1p52 ? std::copysign(std::floor(number + 0.5), number) : number;
}
static double larger(double a, double b) noexcept {
  return std::isnan(b) || b > a || (b == a && std::signbit(a)) ? b : a;
}
KTRC_BUILTIN(js_is_truthy, isTruthy, Pure);
KTRC_BUILTIN(js_is_within, isWithin, Pure);
KTRC_BUILTIN(js_clamp_integer, clampInteger, Pure);
KTRC_BUILTIN(js_remainder, remainderOf, Pure);
KTRC_BUILTIN(js_round, roundHalfUp, Pure);
KTRC_BUILTIN(js_max, larger, Pure);

// These let the library hand a script's value to Java.
static Str sameText(Str text) noexcept { return text; }
static Date sameDate(Date date) noexcept { return date; }
static double millisOf(Date date) noexcept { return static_cast<double>(date.millis); }
KTRC_BUILTIN(js_same_text, sameText, Pure);
KTRC_BUILTIN(js_same_date, sameDate, Pure);
KTRC_BUILTIN(js_date_millis, millisOf, Pure);

} // namespace ktrc::javascript
