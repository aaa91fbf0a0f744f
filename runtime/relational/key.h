// A key is a row's key fields as bytes, whose order under memcmp is the order that the step wants.
//
// Stages build keys, so operators know nothing of types, nulls, direction or case. Each field is a tag and
// its bytes, all inverted if it descends. No key is a prefix of another with the same fields.
#pragma once

#include "runtime/relational/record.h"
#include "runtime/text/compare.h"

namespace ktrc {

enum KeyTag : uint8_t {
  NullTag = 0x01,
  /// Plus the number of bytes that follow; for a negative Integer, minus one more than that.
  IntegerTag = 0x18,
  NumberTag = 0x30,
  StringTag = 0x40,
  /// Plus the sign.
  BigTag = 0x51,
  /// Two Integers follow: milliseconds and nanoseconds.
  InstantTag = 0x60,
  BinaryTag = 0x70,
};

inline constexpr size_t largestKeyInteger = 9;

/// Writes `largestKeyInteger` bytes, and gives the end of those that count.
inline char *encodeKeyInteger(char *to, int64_t value) {
  auto magnitude = static_cast<uint64_t>(value ^ (value >> 63));
  int size = (64 - __builtin_clzll(magnitude | 1) + 7) / 8;
  *to = static_cast<char>(value < 0 ? IntegerTag - 1 - size : IntegerTag + size);
  uint64_t bytes = __builtin_bswap64(static_cast<uint64_t>(value) << (64 - 8 * size));
  std::memcpy(to + 1, &bytes, 8);
  return to + 1 + size;
}

/// Bits that are in the order of Double.compare.
inline uint64_t rankOfNumber(double value) {
  auto bits = __builtin_bit_cast(uint64_t, value == value ? value : __builtin_nan(""));
  return bits >> 63 ? ~bits : bits | uint64_t{1} << 63;
}
inline double numberOfRank(uint64_t rank) {
  return __builtin_bit_cast(double, rank >> 63 ? rank & ~(uint64_t{1} << 63) : ~rank);
}

/// Writes text that holds a byte below 2 or above 0xEC, in at most twice its size.
char *encodeUnusualKeyText(char *to, Str text) noexcept;
/// The same for any text, so that case does not count.
char *encodeFoldedKeyText(char *to, Str text) noexcept;

/// These read past the ends, as values allow.
inline int compareKeys(Str a, Str b) {
  size_t at = commonPrefixSize(a, b);
  return at == a.size() ? 0 : static_cast<uint8_t>(a[at]) - static_cast<uint8_t>(b[at]);
}

/// Eight bytes from an offset, as a number that sorts as they do. Zeros follow the key's end.
inline uint64_t keyWord(Str key, size_t offset) {
  if (offset >= key.size())
    return 0;
  size_t missing = offset + 8 - std::min(key.size(), offset + 8);
  return __builtin_bswap64(loadUnaligned<uint64_t>(key.data() + offset)) & UINT64_MAX << (8 * missing);
}

/// The key of a value that `key.attach` made.
inline Str attachedKey(Str ranked) { return {ranked.data() + 4, loadUnaligned<uint32_t>(ranked.data())}; }

/// The key's values, for a message.
std::string describeKey(Str key);

} // namespace ktrc
