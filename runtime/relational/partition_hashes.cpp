// Java's hash codes, by which Kettle picks a row's partition.
#include "runtime/base/builtin.h"
#include "runtime/number/big_encoding.h"
#include "runtime/number/big_number.h"

namespace ktrc {

static int64_t hashBoolean(bool value) noexcept { return value ? 1231 : 1237; }

/// Of a Number or an instant.
static std::optional<int64_t> hashBits(Value value) noexcept {
  auto bits = static_cast<uint64_t>(value.integer);
  return value.isNull() ? std::nullopt : std::optional<int64_t>(static_cast<int32_t>(bits ^ bits >> 32));
}

static int64_t hashBinary(Bytes value) noexcept {
  int32_t hash = 1;
  for (char byte : value.view)
    hash = 31 * hash + byte;
  return hash;
}

static int64_t hashBig(BigNumber value) noexcept {
  big::Wide unscaled(value);
  int32_t hash = 0;
  for (auto limb = static_cast<mp_size_t>(mpz_size(unscaled)); limb-- > 0;)
    for (int shift : {32, 0})
      hash = 31 * hash + static_cast<int32_t>(mpz_getlimbn(unscaled, limb) >> shift);
  return 31 * hash * unscaled.sign() + big::scale(value);
}

KTRC_BUILTIN(partition_hash_boolean, hashBoolean, Pure);
KTRC_BUILTIN(partition_hash_bits, hashBits, Pure);
KTRC_BUILTIN(partition_hash_binary, hashBinary, Pure);
KTRC_BUILTIN(partition_hash_big, hashBig, Pure);

} // namespace ktrc
