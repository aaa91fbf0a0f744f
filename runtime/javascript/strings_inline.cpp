// The commonest methods of JavaScript's strings, with quick paths for ASCII.
#include "runtime/base/builtin.h"
#include "runtime/javascript/strings.h"
#include "runtime/text/search.h"

#include <cmath>

namespace ktrc::javascript {

static Str append(Context &context, Str left, Str right) {
  if (startsWithLowSurrogate(right) || left.size() + right.size() > 64) [[unlikely]]
    return appendLong(context.arena, left, right);
  char *start = context.arena.allocate(left.size() + right.size());
  copyInBlocks(copyInBlocks(start, left), right);
  return {start, left.size() + right.size()};
}
KTRC_BUILTIN(js_append, append, Pure);

static double unitAt(Str text, int64_t index) noexcept {
  if (static_cast<uint64_t>(index) >= text.size())
    return NAN;
  if (isAscii(text.substr(0, index + 1)))
    return text[index];
  std::optional<char16_t> unit = utf16UnitAt(text, index);
  return unit ? *unit : NAN;
}
KTRC_BUILTIN(js_unit_at, unitAt, Pure);

/// The offset of a byte, or the size. Reads past the end, as values allow.
static size_t findByte(Str text, char wanted, size_t from) {
  for (; from < text.size(); from += 16)
    if (unsigned hits = _mm_movemask_epi8(_mm_cmpeq_epi8(load16(text.data() + from), _mm_set1_epi8(wanted))))
      return std::min<size_t>(from + __builtin_ctz(hits), text.size());
  return text.size();
}

static int64_t indexOf(Context &context, Str text, Str part, int64_t from) noexcept {
  if (part.size() != 1 || from != 0 || !isAscii(text))
    return indexOfText(context.arena, text, part, from);
  size_t found = findByte(text, part[0], 0);
  return found == text.size() ? -1 : static_cast<int64_t>(found);
}
KTRC_BUILTIN(js_index_of, indexOf, Pure);

static Table &split(Context &context, Str text, Str separator, int64_t limit) noexcept {
  if (separator.size() != 1 || limit < INT32_MAX)
    return splitAtText(context, text, separator, limit);
  Table &pieces = makeArray(context, 3);
  for (size_t start = 0, end; start <= text.size(); start = end + 1) {
    end = findByte(text, separator[0], start);
    pieces.push(context, Item::of(Str(text.data() + start, end - start)));
  }
  return pieces;
}
KTRC_BUILTIN(js_split, split, Reads);

} // namespace ktrc::javascript
