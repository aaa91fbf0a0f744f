// Java's operators on bits. The compiler masks the distance of a shift.
#include "runtime/base/builtin.h"

namespace ktrc::java {

static int64_t bitAnd(int64_t a, int64_t b) noexcept { return a & b; }
static int64_t bitOr(int64_t a, int64_t b) noexcept { return a | b; }
static int64_t bitXor(int64_t a, int64_t b) noexcept { return a ^ b; }
static int64_t shiftLeft(int64_t a, int64_t distance) noexcept { return a << distance; }
static int64_t shiftRight(int64_t a, int64_t distance) noexcept { return a >> distance; }
static int64_t shiftUnsigned(int64_t a, int64_t distance) noexcept {
  return static_cast<int64_t>(static_cast<uint64_t>(a) >> distance);
}
static bool differ(bool a, bool b) noexcept { return a != b; }
KTRC_BUILTIN(java_bit_and, bitAnd, Pure);
KTRC_BUILTIN(java_bit_or, bitOr, Pure);
KTRC_BUILTIN(java_bit_xor, bitXor, Pure);
KTRC_BUILTIN(java_shift_left, shiftLeft, Pure);
KTRC_BUILTIN(java_shift_right, shiftRight, Pure);
KTRC_BUILTIN(java_shift_unsigned, shiftUnsigned, Pure);
KTRC_BUILTIN(java_differ, differ, Pure);

} // namespace ktrc::java
