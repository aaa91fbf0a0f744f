// The bytes of a BigNumber, for its implementation only.
//
// They are the scale, and then either a 128-bit integer or, if that is too small, a signed count of GMP limbs
// and the limbs. Nothing is aligned. Equal integers with equal scales have equal bytes.
#pragma once

#include "runtime/base/arena.h"

#include <gmp.h>

namespace ktrc::big {

using Int128 = __int128;

/// An mpz_t that frees itself.
class Wide {
public:
  Wide() { mpz_init(value); }
  /// The unscaled integer, times ten to the power of `zeros`.
  explicit Wide(BigNumber number, int64_t zeros = 0);
  Wide(const Wide &) = delete;
  ~Wide() { mpz_clear(value); }

  operator mpz_ptr() { return value; }
  int sign() const { return mpz_sgn(value); }

private:
  mpz_t value;
};

/// The same as `Wide(number, zeros)`, if it fits.
std::optional<Int128> narrow(BigNumber number, int64_t zeros = 0) noexcept;

/// These throw for a scale so far out that using the number would exhaust memory.
BigNumber encode(Arena &arena, Int128 unscaled, int64_t scale);
BigNumber encode(Arena &arena, Wide &unscaled, int64_t scale);
void checkScale(int64_t scale);

} // namespace ktrc::big
