// A BigNumber in a key: its sign, the place of its point, and its digits. So 1.0 and 1.00 are one key.
#include "runtime/base/builtin.h"
#include "runtime/number/big_number.h"
#include "runtime/relational/key.h"

#include <algorithm>

namespace ktrc {

static Bytes bigField(Context &context, BigNumber value) noexcept {
  Digits digits = big::digitsOf(context.arena, value);
  digits.dropTrailingZeros();
  char *start = context.arena.allocate(2 + largestKeyInteger + digits.count), *end = start + 1;
  *start = static_cast<char>(BigTag + big::sign(value));
  if (!digits.isZero()) {
    end = std::copy_n(digits.data, digits.count, encodeKeyInteger(end, digits.point));
    *end++ = 0;
  }
  if (digits.negative)
    std::transform(start + 1, end, start + 1, [](char byte) { return static_cast<char>(~byte); });
  return {{start, end}};
}
KTRC_BUILTIN(key_of_big, bigField, Pure);

} // namespace ktrc
