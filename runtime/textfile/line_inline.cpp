// Builds a line of output in `context.lines`, where consecutive lines lie end to end.
#include "runtime/base/builtin.h"
#include "runtime/text/wtf8.h"
#include "runtime/textfile/line_style.h"

namespace ktrc {

/// A String for which null is as good as empty, so that its tag need not even be computed.
struct TextOrNull {
  const char *data;
  size_t size;

  Str text() const { return {data, size}; }
};

template <>
struct Cell<TextOrNull> {
  static constexpr Type type = Type::String;
  static constexpr bool strict = false;
  static TextOrNull get(const Value &value) { return {value.data, value.size}; }
};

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

static TextBuilder appendByte(Context &context, TextBuilder line, Value byte) {
  line.append(context.lines, static_cast<char>(byte.integer));
  return line;
}

/// For separators and line ends.
static TextBuilder appendMark(Context &context, TextBuilder line, TextOrNull mark) {
  if (mark.size == 1)
    line.append(context.lines, *mark.data);
  else
    line.append(context.lines, mark.text());
  return line;
}

/// Text is copied this many bytes at a time, so that most values take no branch that depends on their length.
static constexpr uint32_t stride = 32;

/// Null text has no size, but no bytes to read either.
static const char *readableBytes(TextOrNull text, const void *fallback) {
  return text.size ? text.data : static_cast<const char *>(fallback);
}

static TextBuilder appendPlain(Context &context, TextBuilder line, TextOrNull text) {
  char *to = line.reserve(context.lines, text.size + stride);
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

/// Copies the text and tests it in the same pass. One branch sends all that is long or suspect out of line.
static TextBuilder appendString(Context &context, TextBuilder line, TextOrNull text, const LineStyle &style,
                                bool isForced) {
  if (line.size + stride + 2 <= line.capacity) [[likely]] {
    char *to = line.data + line.size + isForced;
    const char *from = readableBytes(text, &style);
    uint64_t suspects = style.copyAndTest(to, from) | style.copyAndTest(to + 16, from + 16) << 16;
    if (text.size <= static_cast<size_t>(__builtin_ctzll(suspects | style.firstUntested))) [[likely]] {
      if (isForced) {
        to[-1] = to[text.size] = style.enclosure[0];
        line.size += text.size ? 2 : 0;
      }
      line.size += text.size;
      return line;
    }
  }
  return style.appendString(context.lines, line, text.text());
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
KTRC_BUILTIN(line_append_byte, appendByte, Reads);
KTRC_BUILTIN(line_append_mark, appendMark, Reads);
KTRC_BUILTIN(line_append, appendPlain, Reads);
KTRC_BUILTIN(line_append_string, appendString, Reads);
KTRC_BUILTIN(line_protect, protectEnd, Reads);

} // namespace ktrc
