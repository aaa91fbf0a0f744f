// Upper and lower case as in Java 8, which knows Unicode 6.2.
#pragma once

#include "runtime/text/wtf8.h"

namespace ktrc {

/// Character.toUpperCase and toLowerCase: one character for one, whatever the locale.
char32_t upperCodePoint(char32_t c) noexcept;
char32_t lowerCodePoint(char32_t c) noexcept;

/// The languages with rules of their own.
enum class CaseRules : uint8_t { General, Turkic, Lithuanian };
/// Takes a locale such as "tr_TR".
CaseRules caseRulesOf(std::string_view locale) noexcept;

/// String.toUpperCase and toLowerCase. The length can change: "ß" becomes "SS".
Str toUpperCase(Arena &arena, Str text, CaseRules rules);
Str toLowerCase(Arena &arena, Str text, CaseRules rules);

/// String.compareToIgnoreCase. It reads nothing past the ends, so any strings will do.
int compareIgnoringCase(Str a, Str b) noexcept;
inline bool equalsIgnoringCase(Str a, Str b) noexcept { return compareIgnoringCase(a, b) == 0; }
/// A key whose bytes are equal for exactly those texts that are equal ignoring case.
Str foldCase(Arena &arena, Str text);

} // namespace ktrc
