#include "runtime/text/wtf8.h"

#include <algorithm>

namespace ktrc {

void appendCodePoint(Arena &arena, TextBuilder &builder, char32_t c) {
  if (isLowSurrogate(c) && endsWithHighSurrogate(builder.view())) {
    size_t end = builder.size;
    c = joinSurrogates(previousCodePoint(builder.view(), end), c);
    builder.size = static_cast<uint32_t>(end);
  }
  char *end = encodeCodePoint(builder.reserve(arena, 4), c);
  builder.size = static_cast<uint32_t>(end - builder.data);
}

TextBuilder withLowSurrogateText(Arena &arena, TextBuilder builder, Str text) {
  size_t at = 0;
  appendCodePoint(arena, builder, nextCodePoint(text, at));
  builder.append(arena, text.substr(at));
  return builder;
}

size_t utf16Length(Str text) {
  size_t units = 0;
  for (size_t at = 0; at < text.size(); at += 16) {
    __m128i bytes = load16(text.data() + at);
    unsigned inText = (1u << std::min<size_t>(16, text.size() - at)) - 1;
    unsigned starts = _mm_movemask_epi8(_mm_cmpgt_epi8(bytes, _mm_set1_epi8('\xBF')));
    unsigned pairs = _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_max_epu8(bytes, _mm_set1_epi8('\xF0')), bytes));
    units += __builtin_popcount(starts & inText) + __builtin_popcount(pairs & inText);
  }
  return units;
}

namespace {
struct UnitPosition {
  size_t offset;
  /// The index lies between the halves of the pair that ends at `offset`.
  bool splitsPair;
};
} // namespace

static UnitPosition locateUnit(Str text, size_t index) {
  size_t at = asciiPrefixSize(text.substr(0, index));
  size_t unit = at;
  while (unit < index && at < text.size())
    unit += nextCodePoint(text, at) > 0xFFFF ? 2 : 1;
  return {at, unit > index};
}

static char32_t codePointBefore(Str text, size_t offset) { return previousCodePoint(text, offset); }

size_t byteOffsetOfUnit(Str text, size_t index) { return locateUnit(text, index).offset; }

std::optional<char16_t> utf16UnitAt(Str text, size_t index) {
  auto [offset, splitsPair] = locateUnit(text, index);
  if (splitsPair)
    return lowSurrogateOf(codePointBefore(text, offset));
  if (offset == text.size())
    return std::nullopt;
  char32_t c = nextCodePoint(text, offset);
  return c > 0xFFFF ? highSurrogateOf(c) : static_cast<char16_t>(c);
}

Str utf16Substring(Arena &arena, Str text, size_t from, size_t to) {
  if (from >= to)
    return text.substr(0, 0);
  UnitPosition start = locateUnit(text, from);
  Str rest = text.substr(start.offset);
  UnitPosition end = locateUnit(rest, to - from - start.splitsPair);
  if (!start.splitsPair && !end.splitsPair)
    return rest.substr(0, end.offset);

  TextBuilder piece = TextBuilder::start(arena, end.offset + 8);
  if (start.splitsPair)
    appendCodePoint(arena, piece, lowSurrogateOf(codePointBefore(text, start.offset)));
  size_t wholeEnd = end.offset;
  char32_t last = end.splitsPair ? previousCodePoint(rest, wholeEnd) : 0;
  piece.append(arena, rest.substr(0, wholeEnd));
  if (end.splitsPair)
    appendCodePoint(arena, piece, highSurrogateOf(last));
  return piece.finish(arena);
}

std::u16string_view toUtf16(Arena &arena, Str text) {
  char16_t *units = arena.allocateArray<char16_t>(text.size());
  char16_t *end = units;
  for (size_t at = 0; at < text.size();) {
    char32_t c = nextCodePoint(text, at);
    if (c > 0xFFFF) {
      *end++ = highSurrogateOf(c);
      c = lowSurrogateOf(c);
    }
    *end++ = static_cast<char16_t>(c);
  }
  return {units, end};
}

Str fromUtf16(Arena &arena, std::u16string_view units) {
  TextBuilder text = TextBuilder::start(arena, units.size() + 4);
  for (char16_t unit : units)
    appendCodePoint(arena, text, unit);
  return text.finish(arena);
}

/// The offset of the next lone surrogate, or the size of the text. Hangul starts with the same byte, so the
/// one after it is tested in the same step.
static size_t findSurrogate(Str text, size_t at) {
  for (; at < text.size(); at += 16) {
    __m128i leads = _mm_cmpeq_epi8(load16(text.data() + at), _mm_set1_epi8('\xED'));
    __m128i high = _mm_cmpgt_epi8(load16(text.data() + at + 1), _mm_set1_epi8('\x9F'));
    if (unsigned found = _mm_movemask_epi8(leads & high))
      return std::min(at + __builtin_ctz(found), text.size());
  }
  return text.size();
}

Str toUtf8(Arena &arena, Str text) {
  size_t next = findSurrogate(text, text.find('\xED'));
  if (next == text.size())
    return text;
  TextBuilder valid = TextBuilder::start(arena, text.size());
  for (; next < text.size(); next = findSurrogate(text, 0)) {
    valid.append(arena, text.substr(0, next));
    valid.append(arena, '?');
    text.remove_prefix(std::min(next + 3, text.size()));
  }
  valid.append(arena, text);
  return valid.finish(arena);
}

} // namespace ktrc
