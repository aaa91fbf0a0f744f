// The predicates of java.lang.Character that need Unicode's tables.
#pragma once

namespace ktrc {

/// Whether Java 8, which knows Unicode 6.2, knows the character.
bool isKnownToJava(char32_t c) noexcept;
bool isLetter(char32_t c) noexcept;
bool isDigit(char32_t c) noexcept;
/// An upper, lower or title case letter.
bool isCased(char32_t c) noexcept;
bool isCombiningMark(char32_t c) noexcept;

} // namespace ktrc
