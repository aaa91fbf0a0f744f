#include "runtime/textfile/line_style.h"

#include "runtime/base/builtin.h"
#include "runtime/encoding/encoding.h"
#include "runtime/text/search.h"
#include "runtime/textfile/byte_search.h"

namespace ktrc {

LineStyle::LineStyle(const Attr &rules, std::string separatorText, std::string enclosureText)
    : separator(std::move(separatorText)), enclosure(std::move(enclosureText)),
      isForced(rules["forced"].flag() && !enclosure.empty()),
      isFixed(rules["fix"].flag() && !enclosure.empty()),
      enclosesLineBreaks(rules["line_breaks"].flag() && !separator.empty()) {
  constexpr char none = '\xFF';
  suspects.fill(none);
  std::string bytes = enclosure.substr(0, 1);
  if (isFixed && !isForced)
    bytes += separator.substr(0, 1) + (enclosesLineBreaks ? "\r\n" : "");
  for (char byte : bytes) {
    char &slot = suspects[byte & 15];
    if (!isAsciiByte(byte) || (slot != none && slot != byte))
      firstUntested = 1;
    slot = byte;
  }
  // Forced enclosures are written inline only when they are one byte long.
  if (rules["forced"].flag() && enclosure.size() != 1)
    firstUntested = 1;
}

bool LineStyle::breaksLine(Str text) const {
  return (!separator.empty() && findBytes(text, separator) != Str::npos) ||
         (enclosesLineBreaks && (findBytes(text, "\n") != Str::npos || findBytes(text, "\r") != Str::npos));
}

bool LineStyle::needsEnclosure(Str text) const {
  return isFixed && (breaksLine(text) || findBytes(text, enclosure) != Str::npos);
}

bool LineStyle::mayBreakLine(Str sample) const {
  // These reach a number or date only through its mask and symbols, and so would show in any sample.
  constexpr std::string_view usual = ",;|\t";
  return isFixed && enclosesLineBreaks &&
         (separator.size() != 1 || usual.find(separator) == Str::npos || breaksLine(sample));
}

TextBuilder LineStyle::enclose(Arena &arena, TextBuilder line, Str text) const {
  if (enclosure.size() == 1) {
    char *next = line.reserve(arena, 2 * text.size() + 2);
    const char mark = enclosure[0];
    *next++ = mark;
    for (size_t at = 0; at < text.size();) {
      size_t plain = __builtin_ctz(findByte16(text.data() + at, mark) | 1 << 16);
      store16(next, load16(text.data() + at));
      bool isDoubled = plain < std::min<size_t>(16, text.size() - at);
      size_t taken = std::min(plain, text.size() - at) + isDoubled;
      next[taken] = mark;
      next += taken + isDoubled;
      at += taken;
    }
    *next++ = mark;
    line.size = next - line.data;
    return line;
  }
  line.append(arena, enclosure);
  for (size_t found; (found = text.find(enclosure)) != Str::npos;
       text.remove_prefix(found + enclosure.size())) {
    line.append(arena, text.substr(0, found + enclosure.size()));
    line.append(arena, enclosure);
  }
  line.append(arena, text);
  line.append(arena, enclosure);
  return line;
}

TextBuilder LineStyle::appendString(Arena &arena, TextBuilder line, Str text) const {
  if (text.empty())
    return line;
  if (isForced)
    return enclose(arena, line, text);
  char *to = line.reserve(arena, text.size() + 32);
  uint64_t suspect = 0;
  size_t at = 0;
  for (; at < text.size() && !suspect; at += 32)
    suspect = copyAndTest(to + at, text.data() + at) | copyAndTest(to + at + 16, text.data() + at + 16) << 16;
  bool hasSuspect = suspect && at - 32 + __builtin_ctzll(suspect) < text.size();
  if (firstUntested == 1 || hasSuspect) {
    bool isCertain = firstUntested != 1 && isFixed && separator.size() <= 1 && enclosure.size() == 1;
    if (isCertain || needsEnclosure(text))
      return enclose(arena, line, text);
    copyInBlocks(to, text);
  }
  line.size += text.size();
  return line;
}

TextBuilder LineStyle::protect(Arena &arena, TextBuilder line, size_t start) const {
  if (!isFixed || !enclosesLineBreaks || !breaksLine(line.view().substr(start)))
    return line;
  std::string value(line.view().substr(start));
  value.reserve(value.size() + overread);
  line.size = start;
  return enclose(arena, line, value);
}

Str LineStyle::header(Arena &arena, const Attr &columns) const {
  Arena names;
  TextBuilder line = TextBuilder::start(arena, 0);
  for (const Attr &column : columns.items()) {
    if (&column != columns.items().data())
      line.append(arena, separator);
    Str name = names.copy(column["name"].text());
    if ((column["enclosed"].flag() && !enclosure.empty()) || needsEnclosure(name))
      line = enclose(arena, line, name);
    else
      line.append(arena, name);
  }
  return line.finish(arena);
}

static LineStyle &makeStyle(Context &context, const Attr &rules, std::optional<Str> separator,
                            std::optional<Str> enclosure) noexcept {
  return context.arena.make<LineStyle>(rules, std::string(separator.value_or("")),
                                       std::string(enclosure.value_or("")));
}
static bool mayBreak(const LineStyle &style, std::optional<Str> sample) noexcept {
  return style.mayBreakLine(sample.value_or(""));
}
static Str headerLine(Context &context, const LineStyle &style, const Attr &columns) {
  return style.header(context.arena, columns);
}
KTRC_BUILTIN(line_style, makeStyle, PerRun);
KTRC_BUILTIN(line_may_break, mayBreak, PerRun);
KTRC_BUILTIN(line_header, headerLine, PerRun);

/// Cuts or pads the text to a length, unless that is negative. Null stays null unless it is to be padded.
static std::optional<Str> fit(Context &context, std::optional<Str> text, int64_t length,
                              bool padsNull) noexcept {
  if (length < 0 || (!text && !padsNull))
    return text;
  Str value = text.value_or("");
  bool isPlain = isAscii(value);
  auto units = static_cast<int64_t>(isPlain ? value.size() : utf16Length(value));
  if (units >= length)
    return isPlain ? value.substr(0, length) : utf16Substring(context.arena, value, 0, length);
  size_t size = value.size() + (length - units);
  char *padded = context.arena.allocate(size);
  std::memset(copyInBlocks(padded, value), ' ', length - units);
  return Str(padded, size);
}
KTRC_BUILTIN(line_fit, fit, Pure);

static const Encoding &encodingNamed(Context &context, std::optional<Str> name) {
  return context.arena.make<Encoding>(Encoding::named(name.value_or("")));
}
/// What remains of the text after a trip through the encoding.
static Str recode(Context &context, Str text, const Encoding &encoding) noexcept {
  std::string_view bytes = encoding.encode(context.arena, text);
  return encoding.isUtf8() ? bytes : encoding.decode(context.arena, bytes);
}
KTRC_BUILTIN(line_encoding, encodingNamed, PerRun);
KTRC_BUILTIN(line_recode, recode, PerRun);

} // namespace ktrc
