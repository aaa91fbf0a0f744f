// Bytes as hexadecimal digits.
#pragma once

#include "runtime/text/wtf8.h"

#include <tmmintrin.h>

namespace ktrc {

constexpr const char *lowerHexDigits = "0123456789abcdef";
constexpr const char *upperHexDigits = "0123456789ABCDEF";

/// Writes 32 digits.
inline void writeHex(char *to, __m128i bytes, const char *alphabet = lowerHexDigits) {
  __m128i digits = load16(alphabet), nibble = _mm_set1_epi8(0x0F);
  __m128i high = _mm_shuffle_epi8(digits, _mm_srli_epi16(bytes, 4) & nibble);
  __m128i low = _mm_shuffle_epi8(digits, bytes & nibble);
  store16(to, _mm_unpacklo_epi8(high, low));
  store16(to + 16, _mm_unpackhi_epi8(high, low));
}

/// Reads past the end, as values allow.
inline Str toHex(Arena &arena, std::string_view bytes, const char *alphabet = lowerHexDigits) {
  TextBuilder hex = TextBuilder::start(arena, 0);
  char *to = hex.reserve(arena, 2 * bytes.size());
  for (size_t at = 0; at < bytes.size(); at += 16)
    writeHex(to + 2 * at, load16(bytes.data() + at), alphabet);
  return {to, 2 * bytes.size()};
}

/// The value of a digit in either case, or -1.
constexpr int hexDigitValue(char32_t c) {
  if (c >= '0' && c <= '9')
    return static_cast<int>(c - '0');
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? static_cast<int>((c | 0x20) - 'a' + 10) : -1;
}

} // namespace ktrc
