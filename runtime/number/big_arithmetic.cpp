// Arithmetic on BigNumbers.
#include "runtime/base/error.h"
#include "runtime/number/big_encoding.h"
#include "runtime/number/big_number.h"

#include <algorithm>

namespace ktrc::big {
namespace {

/// Two numbers, and the zeros that each one's integer needs in order to line up with the other's.
struct Pair {
  Pair(BigNumber a, BigNumber b, int64_t extraZerosOfA = 0) : a(a), b(b) {
    int64_t difference = int64_t{scale(b)} - scale(a) + extraZerosOfA;
    zerosOfA = std::max<int64_t>(difference, 0);
    zerosOfB = std::max<int64_t>(-difference, 0);
    narrowA = narrow(a, zerosOfA);
    narrowB = narrow(b, zerosOfB);
  }

  bool isNarrow() const { return narrowA && narrowB; }
  Wide wideA() const { return Wide(a, zerosOfA); }
  Wide wideB() const { return Wide(b, zerosOfB); }
  int64_t commonScale() const { return std::max(scale(a), scale(b)); }

  BigNumber a, b;
  int64_t zerosOfA, zerosOfB;
  std::optional<Int128> narrowA, narrowB;
};

} // namespace

int compare(BigNumber a, BigNumber b) noexcept {
  Pair pair(a, b);
  if (pair.isNarrow())
    return (*pair.narrowA > *pair.narrowB) - (*pair.narrowA < *pair.narrowB);
  return std::clamp(mpz_cmp(pair.wideA(), pair.wideB()), -1, 1);
}

BigNumber negate(Arena &arena, BigNumber value) noexcept {
  return multiply(arena, value, ofInteger(arena, -1));
}

BigNumber add(Arena &arena, BigNumber a, BigNumber b) {
  Pair pair(a, b);
  if (Int128 sum; pair.isNarrow() && !__builtin_add_overflow(*pair.narrowA, *pair.narrowB, &sum))
    return encode(arena, sum, pair.commonScale());
  Wide sum;
  mpz_add(sum, pair.wideA(), pair.wideB());
  return encode(arena, sum, pair.commonScale());
}

BigNumber subtract(Arena &arena, BigNumber a, BigNumber b) { return add(arena, a, negate(arena, b)); }

BigNumber multiply(Arena &arena, BigNumber a, BigNumber b) {
  int64_t productScale = int64_t{scale(a)} + scale(b);
  std::optional<Int128> x = narrow(a), y = narrow(b);
  if (Int128 product; x && y && !__builtin_mul_overflow(*x, *y, &product))
    return encode(arena, product, productScale);
  Wide product;
  mpz_mul(product, Wide(a), Wide(b));
  return encode(arena, product, productScale);
}

static void checkDivisor(Arena &arena, BigNumber a, BigNumber b) {
  if (sign(b) == 0)
    fail("cannot divide {} by zero", toString(arena, a));
}

BigNumber divideToScale(Arena &arena, BigNumber a, BigNumber b, int64_t scale, Rounding mode) {
  checkDivisor(arena, a, b);
  checkScale(scale);
  Pair pair(a, b, scale);
  int direction = sign(a) * sign(b);
  if (pair.isNarrow()) {
    Int128 dividend = *pair.narrowA * sign(a), divisor = *pair.narrowB * sign(b);
    Int128 quotient = dividend / divisor, rest = dividend - quotient * divisor, missing = divisor - rest;
    quotient += rest && roundsAway(mode, direction < 0, (rest > missing) - (rest < missing), quotient & 1);
    return encode(arena, quotient * direction, scale);
  }
  Wide quotient, rest, divisor = pair.wideB();
  mpz_tdiv_qr(quotient, rest, pair.wideA(), divisor);
  mpz_mul_2exp(rest, rest, 1);
  if (rest.sign() && roundsAway(mode, direction < 0, mpz_cmpabs(rest, divisor), mpz_tstbit(quotient, 0)))
    (direction < 0 ? mpz_sub_ui : mpz_add_ui)(quotient, quotient, 1);
  return encode(arena, quotient, scale);
}

/// The digits that a quotient of the unscaled integers has after its point, if they end.
static std::optional<int64_t> fractionDigits(BigNumber a, BigNumber b) {
  Wide divisor(b), factor;
  mpz_gcd(factor, Wide(a), divisor);
  mpz_divexact(divisor, divisor, factor);
  int64_t digits = 0;
  for (unsigned prime : {2, 5}) {
    mpz_set_ui(factor, prime);
    digits = std::max(digits, static_cast<int64_t>(mpz_remove(divisor, divisor, factor)));
  }
  return mpz_cmpabs_ui(divisor, 1) == 0 ? std::optional(digits) : std::nullopt;
}

/// The digits that the quotient has before its point. Neither number is zero.
static int64_t quotientPoint(Arena &arena, BigNumber a, BigNumber b) {
  Digits x = digitsOf(arena, a), y = digitsOf(arena, b);
  x.dropTrailingZeros();
  y.dropTrailingZeros();
  return x.point - y.point + (Str(x.data, x.count) >= Str(y.data, y.count));
}

std::optional<BigNumber> divide(Arena &arena, BigNumber a, BigNumber b, Precision precision) {
  checkDivisor(arena, a, b);
  int64_t preferredScale = int64_t{scale(a)} - scale(b);
  if (precision.digits == 0 || sign(a) == 0) {
    std::optional<int64_t> digits = fractionDigits(a, b);
    if (!digits)
      return std::nullopt;
    return divideToScale(arena, a, b, preferredScale + *digits, Rounding::Unnecessary);
  }
  int64_t point = quotientPoint(arena, a, b);
  BigNumber quotient = divideToScale(arena, a, b, precision.digits - point, precision.mode);
  if (compare(multiply(arena, quotient, b), a) == 0)
    return stripZeros(arena, quotient, preferredScale);
  // Rounding up may have carried into one digit too many.
  bool carried = digitsOf(arena, quotient).point > point;
  return stripZeros(arena, quotient, scale(quotient) - carried);
}

BigNumber remainder(Arena &arena, BigNumber a, BigNumber b) {
  BigNumber whole = divideToScale(arena, a, b, 0, Rounding::Down);
  int64_t preferredScale = int64_t{scale(a)} - scale(b);
  whole = preferredScale >= 0 ? setScale(arena, whole, preferredScale, Rounding::Unnecessary)
                              : stripZeros(arena, whole, preferredScale);
  return subtract(arena, a, multiply(arena, whole, b));
}

BigNumber setScale(Arena &arena, BigNumber value, int64_t newScale, Rounding mode) {
  return newScale == scale(value) ? value : divideToScale(arena, value, ofInteger(arena, 1), newScale, mode);
}

BigNumber stripZeros(Arena &arena, BigNumber value, int64_t minScale) {
  if (scale(value) <= minScale)
    return value;
  if (sign(value) == 0)
    return encode(arena, 0, minScale == INT32_MIN ? 0 : minScale);
  Digits digits = digitsOf(arena, value);
  digits.dropTrailingZeros();
  return setScale(arena, value, std::max(digits.count - digits.point, minScale), Rounding::Unnecessary);
}

} // namespace ktrc::big
