// Looks for a few bytes in padded text, sixteen at a time.
#pragma once

#include "runtime/text/wtf8.h"

namespace ktrc {

/// A bit for each of 16 bytes that is one of those wanted.
template <class... Bytes>
uint32_t findByte16(const char *text, Bytes... wanted) {
  __m128i block = load16(text);
  return _mm_movemask_epi8((_mm_cmpeq_epi8(block, _mm_set1_epi8(wanted)) | ...));
}

/// The offset of the first wanted byte at or after `at`, or the size of the text.
template <class... Bytes>
size_t findAny(Str text, size_t at, Bytes... wanted) {
  for (; at < text.size(); at += 16)
    if (uint32_t found = findByte16(text.data() + at, wanted...))
      return std::min(at + __builtin_ctz(found), text.size());
  return text.size();
}

} // namespace ktrc
