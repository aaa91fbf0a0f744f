// Kettle's trimming, which drops what Java 8 calls whitespace: tabs and U+3000, but no no-break space.
// Java's own String.trim is `trimAscii`.
#pragma once

#include "runtime/text/wtf8.h"

namespace ktrc {

/// Character.isWhitespace.
constexpr bool isJavaWhitespace(char32_t c) {
  if (c <= ' ')
    return c >= 0x1C || (c >= '\t' && c <= '\r');
  return c >= 0x1680 && (c == 0x1680 || c == 0x180E || (c >= 0x2000 && c <= 0x200A && c != 0x2007) ||
                         c == 0x2028 || c == 0x2029 || c == 0x205F || c == 0x3000);
}

Str dropLeadingWhitespace(Str text) noexcept;
Str dropTrailingWhitespace(Str text) noexcept;

constexpr bool isVisibleAscii(char byte) { return static_cast<signed char>(byte) > ' '; }

inline Str trimLeft(Str text) noexcept {
  return text.empty() || isVisibleAscii(text.front()) ? text : dropLeadingWhitespace(text);
}
inline Str trimRight(Str text) noexcept {
  return text.empty() || isVisibleAscii(text.back()) ? text : dropTrailingWhitespace(text);
}
inline Str trimBoth(Str text) noexcept { return trimRight(trimLeft(text)); }

} // namespace ktrc
