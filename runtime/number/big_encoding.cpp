#include "runtime/number/big_encoding.h"

#include "runtime/base/error.h"
#include "runtime/number/big_number.h"

#include <cstdlib>

namespace ktrc::big {

static constexpr size_t narrowSize = sizeof(int32_t) + sizeof(Int128);
static constexpr size_t limbsOffset = 2 * sizeof(int32_t);
static constexpr int64_t maxScale = 10'000'000;

static constexpr std::array<Int128, 39> narrowPowersOfTen = [] {
  std::array<Int128, 39> powers = {1};
  for (size_t i = 1; i < powers.size(); ++i)
    powers[i] = powers[i - 1] * 10;
  return powers;
}();

template <class T>
static T read(BigNumber number, size_t offset) {
  T value;
  std::memcpy(&value, number.encoded.data() + offset, sizeof value);
  return value;
}

template <class T>
static void write(char *target, T value) {
  std::memcpy(target, &value, sizeof value);
}

int32_t scale(BigNumber value) noexcept { return read<int32_t>(value, 0); }

int sign(BigNumber value) noexcept {
  Int128 indicator = narrow(value).value_or(read<int32_t>(value, sizeof(int32_t)));
  return (indicator > 0) - (indicator < 0);
}

std::optional<Int128> narrow(BigNumber number, int64_t zeros) noexcept {
  if (number.encoded.size() != narrowSize || zeros >= std::ssize(narrowPowersOfTen))
    return std::nullopt;
  auto value = read<Int128>(number, sizeof(int32_t));
  if (zeros && __builtin_mul_overflow(value, narrowPowersOfTen[zeros], &value))
    return std::nullopt;
  return value;
}

Wide::Wide(BigNumber number, int64_t zeros) : Wide() {
  if (std::optional<Int128> small = narrow(number)) {
    Int128 magnitude = *small < 0 ? -*small : *small;
    mpz_import(value, 2, -1, sizeof(mp_limb_t), 0, 0, &magnitude);
  } else {
    mpz_import(value, std::abs(read<int32_t>(number, sizeof(int32_t))), -1, sizeof(mp_limb_t), 0, 0,
               number.encoded.data() + limbsOffset);
  }
  if (big::sign(number) < 0)
    mpz_neg(value, value);
  if (zeros) {
    Wide power;
    mpz_ui_pow_ui(power, 10, zeros);
    mpz_mul(value, value, power);
  }
}

void checkScale(int64_t scale) {
  if (std::abs(scale) > maxScale)
    fail("a BigNumber with the exponent {} is out of range", -scale);
}

static char *allocateEncoding(Arena &arena, size_t size, int64_t scale) {
  checkScale(scale);
  char *bytes = arena.allocate(size);
  write(bytes, static_cast<int32_t>(scale));
  return bytes;
}

BigNumber encode(Arena &arena, Int128 unscaled, int64_t scale) {
  char *bytes = allocateEncoding(arena, narrowSize, scale);
  write(bytes + sizeof(int32_t), unscaled);
  BigNumber number{{bytes, narrowSize}};
  // The lowest integer cannot be negated, so it counts as wide.
  if (unscaled != Int128{1} << 127)
    return number;
  Wide wide(number);
  return encode(arena, wide, scale);
}

BigNumber encode(Arena &arena, Wide &unscaled, int64_t scale) {
  if (mpz_sizeinbase(unscaled, 2) < 128) {
    Int128 magnitude = Int128{mpz_getlimbn(unscaled, 1)} << 64 | mpz_getlimbn(unscaled, 0);
    return encode(arena, unscaled.sign() * magnitude, scale);
  }
  size_t limbs = mpz_size(unscaled), size = limbsOffset + limbs * sizeof(mp_limb_t);
  char *bytes = allocateEncoding(arena, size, scale);
  write(bytes + sizeof(int32_t), unscaled.sign() * static_cast<int32_t>(limbs));
  std::memcpy(bytes + limbsOffset, mpz_limbs_read(unscaled), size - limbsOffset);
  return {{bytes, size}};
}

} // namespace ktrc::big
