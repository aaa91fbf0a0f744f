// Text is WTF-8: UTF-8 in which a lone surrogate is a three-byte sequence, and a pair is always one
// four-byte sequence. So equal strings have equal bytes, and only joining and cutting need care.
#pragma once

#include "runtime/base/text_builder.h"

#include <emmintrin.h>
#include <string>

namespace ktrc {

constexpr bool isAsciiByte(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
constexpr bool isContinuationByte(char byte) { return (byte & 0xC0) == 0x80; }
constexpr bool isSurrogate(char32_t c) { return (c & ~0x7FFu) == 0xD800; }
constexpr bool isHighSurrogate(char32_t c) { return (c & ~0x3FFu) == 0xD800; }
constexpr bool isLowSurrogate(char32_t c) { return (c & ~0x3FFu) == 0xDC00; }
constexpr char16_t highSurrogateOf(char32_t c) { return static_cast<char16_t>(0xD7C0 + (c >> 10)); }
constexpr char16_t lowSurrogateOf(char32_t c) { return static_cast<char16_t>(0xDC00 + (c & 0x3FF)); }
constexpr char32_t joinSurrogates(char32_t high, char32_t low) {
  return ((high - 0xD7C0) << 10) + (low - 0xDC00);
}

inline __m128i load16(const char *bytes) { return _mm_loadu_si128(reinterpret_cast<const __m128i *>(bytes)); }
inline void store16(char *to, __m128i bytes) { _mm_storeu_si128(reinterpret_cast<__m128i *>(to), bytes); }

/// The number of bytes before the first that is not ASCII. Reads past the end, as values allow.
inline size_t asciiPrefixSize(Str text) {
  for (size_t at = 0; at < text.size(); at += 16)
    if (unsigned high = _mm_movemask_epi8(load16(text.data() + at))) {
      at += __builtin_ctz(high);
      return at < text.size() ? at : text.size();
    }
  return text.size();
}
inline bool isAscii(Str text) { return asciiPrefixSize(text) == text.size(); }

/// Copies a value to the end of an arena, and returns the copy's end. Reads and writes up to 15 bytes more.
inline char *copyInBlocks(char *to, Str text) {
#pragma clang loop unroll(disable)
  for (size_t at = 0; at < text.size(); at += 16)
    store16(to + at, load16(text.data() + at));
  return to + text.size();
}

/// The code point, or lone surrogate, that starts at `at`, which is moved past it.
inline char32_t nextCodePoint(Str text, size_t &at) {
  char32_t c = static_cast<unsigned char>(text[at++]);
  if (c < 0x80)
    return c;
  int following = c < 0xE0 ? 1 : c < 0xF0 ? 2 : 3;
  c &= 0x3F >> following;
  for (; following > 0 && at < text.size(); --following)
    c = c << 6 | (text[at++] & 0x3F);
  return c;
}

/// The code point that ends at `at`, which is moved to its start.
inline char32_t previousCodePoint(Str text, size_t &at) {
  do
    --at;
  while (at > 0 && isContinuationByte(text[at]));
  size_t start = at;
  return nextCodePoint(text, start);
}

/// Writes one to four bytes, and returns their end.
inline char *encodeCodePoint(char *to, char32_t c) {
  if (c < 0x80) {
    *to = static_cast<char>(c);
    return to + 1;
  }
  int following = c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
  *to++ = static_cast<char>(0xFF80 >> following | c >> (6 * following));
  while (following-- > 0)
    *to++ = static_cast<char>(0x80 | (c >> (6 * following) & 0x3F));
  return to;
}

inline bool startsWithLowSurrogate(Str text) {
  return text.size() >= 3 && text[0] == '\xED' && static_cast<unsigned char>(text[1]) >= 0xB0;
}
inline bool endsWithHighSurrogate(Str text) {
  return text.size() >= 3 && text[text.size() - 3] == '\xED' && (text[text.size() - 2] & 0xF0) == 0xA0;
}

/// Appends a code point or a UTF-16 unit. A low surrogate joins the high one before it.
void appendCodePoint(Arena &arena, TextBuilder &builder, char32_t c);
/// The slow path of `appendText`.
KTRC_IN_REGISTERS TextBuilder withLowSurrogateText(Arena &arena, TextBuilder builder, Str text);

/// Appends text, joining the halves of a surrogate pair that meet.
inline void appendText(Arena &arena, TextBuilder &builder, Str text) {
  if (startsWithLowSurrogate(text)) [[unlikely]]
    builder = withLowSurrogateText(arena, builder, text);
  else
    builder.append(arena, text);
}

/// Java's length: the number of UTF-16 units.
size_t utf16Length(Str text);
/// The units from `from` up to `to`, both limited to the text. It is a view, unless a pair is cut in two.
Str utf16Substring(Arena &arena, Str text, size_t from, size_t to);
/// The offset of the first whole character at or after a UTF-16 index, or the size of the text.
size_t byteOffsetOfUnit(Str text, size_t index);
/// The unit at an index, if the text is that long.
std::optional<char16_t> utf16UnitAt(Str text, size_t index);

std::u16string_view toUtf16(Arena &arena, Str text);
Str fromUtf16(Arena &arena, std::u16string_view units);
/// Valid UTF-8, as Java encodes it: a lone surrogate becomes `?`. Usually the text itself.
Str toUtf8(Arena &arena, Str text);

} // namespace ktrc
