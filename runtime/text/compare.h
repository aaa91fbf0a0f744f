// Java's order and equality of strings. None of this needs Unicode's tables; case.h has what does.
#pragma once

#include "runtime/text/wtf8.h"

namespace ktrc {

/// The offset of the first byte that differs, or the smaller size. Reads past the ends, as values allow.
inline size_t commonPrefixSize(Str a, Str b) {
  size_t size = a.size() < b.size() ? a.size() : b.size();
  for (size_t at = 0; at < size; at += 16)
    if (unsigned differing =
            0xFFFF ^ _mm_movemask_epi8(_mm_cmpeq_epi8(load16(a.data() + at), load16(b.data() + at)))) {
      at += __builtin_ctz(differing);
      return at < size ? at : size;
    }
  return size;
}

/// `==` without a call. Reads past the ends, as values allow.
inline bool equalText(Str a, Str b) { return a.size() == b.size() && commonPrefixSize(a, b) == a.size(); }

/// String.compareTo: the difference of the first UTF-16 units that differ, or else of the lengths.
int compareText(Str a, Str b) noexcept;

/// A well-mixed hash for tables. It is the same in every run. Reads past the end, as values allow.
uint64_t hashText(Str text, uint64_t seed = 0) noexcept;
/// String.hashCode.
int32_t javaHashCode(Str text) noexcept;

} // namespace ktrc
