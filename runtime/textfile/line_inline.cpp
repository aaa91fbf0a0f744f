// Builds a line of output in `context.lines`, where consecutive lines lie end to end.
#include "runtime/base/builtin.h"
#include "runtime/text/wtf8.h"
#include "runtime/textfile/line_style.h"

#include <tmmintrin.h>

namespace ktrc {

static TextBuilder startLine(Context &context, int64_t expectedSize) noexcept {
  return TextBuilder::start(context.lines, expectedSize);
}
static Str finishLine(Context &context, TextBuilder line) noexcept { return line.finish(context.lines); }
static int64_t lineSize(TextBuilder line) noexcept { return line.size; }

/// Moves the line out of `context.lines`, to be the value of a field. Empty is null.
static std::optional<Str> takeLine(Context &context, TextBuilder line) noexcept {
  char *copy = context.arena.allocate(line.size);
  copyInBlocks(copy, line.view());
  context.lines.shrink(line.data, line.capacity, 0);
  return line.size ? std::optional(Str(copy, line.size)) : std::nullopt;
}

/// For separators and line ends, which are mostly constants.
static TextBuilder appendMark(Context &context, TextBuilder line, Value mark) {
  if (mark.size == 1)
    line.append(context.lines, *mark.data);
  else
    line.append(context.lines, mark.text());
  return line;
}

/// Text is copied this many bytes at a time, so that most values take no branch that depends on their length.
static constexpr uint32_t stride = 32;

/// Null text has no size, but no bytes to read either.
static const char *readableBytes(const Value &text, const void *fallback) {
  return text.size ? text.data : static_cast<const char *>(fallback);
}

static TextBuilder appendPlain(Context &context, TextBuilder line, Value text) {
  char *to = line.reserve(context.lines, size_t{text.size} + stride);
  const char *from = readableBytes(text, to);
  size_t at = 0;
#pragma clang loop unroll(disable)
  do {
    __m128i first = load16(from + at), second = load16(from + at + 16);
    store16(to + at, first);
    store16(to + at + 16, second);
  } while ((at += stride) < text.size);
  line.size += text.size;
  return line;
}

/// Copies the text and tests it in the same pass. Only one that holds a suspect byte is looked at again.
static TextBuilder appendString(Context &context, TextBuilder line, Value text, const LineStyle &style,
                                bool isForced) {
  char *to = line.reserve(context.lines, size_t{text.size} + stride + 2) + isForced;
  const char *from = readableBytes(text, &style);
  const __m128i table = load16(style.suspects.data());
  auto copyAndTest = [&](size_t at) -> uint32_t {
    __m128i block = load16(from + at);
    store16(to + at, block);
    return _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_shuffle_epi8(table, block), block));
  };
  uint32_t found = style.alwaysSuspect;
  size_t at = 0;
#pragma clang loop unroll(disable)
  for (; at + stride < text.size; at += stride)
    found |= copyAndTest(at) | copyAndTest(at + 16);
  found |= (copyAndTest(at) | copyAndTest(at + 16) << 16) & ~(~uint64_t{0} << (text.size - at));
  if (found) [[unlikely]]
    return style.appendString(context.lines, line, text.text());
  if (isForced) {
    to[-1] = to[text.size] = style.enclosure[0];
    line.size += text.size ? 2 : 0;
  }
  line.size += text.size;
  return line;
}

static TextBuilder protectEnd(Context &context, TextBuilder line, int64_t start, const LineStyle &style,
                              bool mayBreak) {
  if (mayBreak) [[unlikely]]
    return style.protect(context.lines, line, start);
  return line;
}

KTRC_BUILTIN(line_start, startLine, Reads);
KTRC_BUILTIN(line_finish, finishLine, Reads);
KTRC_BUILTIN(line_size, lineSize, Reads);
KTRC_BUILTIN(line_take, takeLine, Reads);
KTRC_BUILTIN(line_append_mark, appendMark, Reads);
KTRC_BUILTIN(line_append, appendPlain, Reads);
KTRC_BUILTIN(line_append_string, appendString, Reads);
KTRC_BUILTIN(line_protect, protectEnd, Reads);

} // namespace ktrc
