#include "runtime/text/search.h"

#include "runtime/text/compare.h"

#include <algorithm>

namespace ktrc {

size_t findBytes(Str text, Str wanted, size_t from) noexcept {
  if (wanted.size() > text.size())
    return Str::npos;
  size_t lastStart = text.size() - wanted.size();
  if (wanted.empty())
    return from <= lastStart ? from : Str::npos;
  // Sixteen places are tried at once, by their first and last bytes.
  __m128i first = _mm_set1_epi8(wanted.front()), last = _mm_set1_epi8(wanted.back());
  for (size_t block = from; block <= lastStart; block += 16) {
    const char *bytes = text.data() + block;
    unsigned candidates = _mm_movemask_epi8(_mm_and_si128(
        _mm_cmpeq_epi8(load16(bytes), first), _mm_cmpeq_epi8(load16(bytes + wanted.size() - 1), last)));
    for (; candidates; candidates &= candidates - 1) {
      size_t at = block + __builtin_ctz(candidates);
      if (at > lastStart)
        return Str::npos;
      if (wanted.size() <= 2 || equalText({text.data() + at, wanted.size()}, wanted))
        return at;
    }
  }
  return Str::npos;
}

static bool needsUnits(Str text, Str wanted) {
  return hasOpenSurrogate(wanted) || (wanted.empty() && !isAscii(text));
}

static int64_t unitIndex(Str text, size_t offset) {
  return offset == Str::npos ? -1 : static_cast<int64_t>(utf16Length(text.substr(0, offset)));
}

int64_t indexOfText(Arena &arena, Str text, Str wanted, int64_t from) {
  size_t start = std::max<int64_t>(from, 0);
  if (wanted.empty())
    return static_cast<int64_t>(std::min(start, utf16Length(text)));
  if (hasOpenSurrogate(wanted))
    return static_cast<int64_t>(toUtf16(arena, text).find(toUtf16(arena, wanted), start));
  return unitIndex(text, findBytes(text, wanted, byteOffsetOfUnit(text, start)));
}

int64_t lastIndexOfText(Arena &arena, Str text, Str wanted, int64_t from) {
  if (from < 0)
    return -1;
  if (needsUnits(text, wanted))
    return static_cast<int64_t>(toUtf16(arena, text).rfind(toUtf16(arena, wanted), from));
  size_t found = text.rfind(wanted, byteOffsetOfUnit(text, from));
  int64_t index = unitIndex(text, found);
  // `from` may lie inside a pair, just before what was found.
  return index > from ? unitIndex(text, text.rfind(wanted, found - 1)) : index;
}

static Str replaceUnits(Arena &arena, Str text, Str wanted, Str replacement) {
  std::u16string_view units = toUtf16(arena, text), wantedUnits = toUtf16(arena, wanted);
  TextBuilder result = TextBuilder::start(arena, text.size() + replacement.size());
  for (size_t at = 0;; ++at) {
    while (units.substr(at).starts_with(wantedUnits)) {
      appendText(arena, result, replacement);
      at += wantedUnits.size();
      if (wanted.empty())
        break;
    }
    if (at == units.size())
      return result.finish(arena);
    appendCodePoint(arena, result, units[at]);
  }
}

Str replaceText(Arena &arena, Str text, Str wanted, Str replacement) {
  if (wanted.empty() || hasOpenSurrogate(wanted))
    return replaceUnits(arena, text, wanted, replacement);
  size_t found = findBytes(text, wanted);
  if (found == Str::npos)
    return text;
  TextBuilder result = TextBuilder::start(arena, text.size() + 4 * replacement.size());
  size_t copied = 0;
  for (; found != Str::npos; found = findBytes(text, wanted, copied)) {
    appendText(arena, result, text.substr(copied, found - copied));
    appendText(arena, result, replacement);
    copied = found + wanted.size();
  }
  appendText(arena, result, text.substr(copied));
  return result.finish(arena);
}

} // namespace ktrc
