// Finding text in text, with Java's results. Indices count UTF-16 units, and half of a pair can be found.
#pragma once

#include "runtime/text/wtf8.h"

namespace ktrc {

/// The offset of the first occurrence at or after a byte offset, or npos. Reads past the end, as values
/// allow.
size_t findBytes(Str text, Str wanted, size_t from = 0) noexcept;

/// Whether comparing bytes could miss the text, because it may match half of a surrogate pair.
inline bool hasOpenSurrogate(Str text) { return startsWithLowSurrogate(text) || endsWithHighSurrogate(text); }

/// String.indexOf and lastIndexOf: -1 when there is none.
int64_t indexOfText(Arena &arena, Str text, Str wanted, int64_t from);
int64_t lastIndexOfText(Arena &arena, Str text, Str wanted, int64_t from);

/// String.replace: every occurrence, from the left. Returns the text itself when there is none.
Str replaceText(Arena &arena, Str text, Str wanted, Str replacement);

} // namespace ktrc
