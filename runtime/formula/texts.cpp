// The text functions of formulas. Positions count UTF-16 units from 1.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/digest/hex.h"
#include "runtime/encoding/encoding.h"
#include "runtime/text/search.h"

namespace ktrc::formula {

static size_t atLeast(int64_t lowest, int64_t value, std::string_view function) {
  if (value < lowest)
    fail("a formula gives {} to {}, where it needs at least {}", value, function, lowest);
  return value - lowest;
}

static Str left(Context &context, Str text, int64_t count) {
  return utf16Substring(context.arena, text, 0, atLeast(0, count, "LEFT"));
}
static Str right(Context &context, Str text, int64_t count) {
  size_t length = utf16Length(text);
  return utf16Substring(context.arena, text, length - std::min(length, atLeast(0, count, "RIGHT")), length);
}
static Str middle(Context &context, Str text, int64_t start, int64_t count) {
  size_t from = atLeast(1, start, "MID");
  return utf16Substring(context.arena, text, from, from + atLeast(0, count, "MID"));
}
KTRC_BUILTIN(formula_left, left, Pure);
KTRC_BUILTIN(formula_right, right, Pure);
KTRC_BUILTIN(formula_middle, middle, Pure);

static int64_t find(Context &context, Str wanted, Str text, int64_t start) {
  int64_t index = indexOfText(context.arena, text, wanted, static_cast<int64_t>(atLeast(1, start, "FIND")));
  if (index < 0)
    fail("a formula's FIND does not find '{}' in '{}'", wanted, text);
  return index + 1;
}
KTRC_BUILTIN(formula_find, find, Pure);

static Str join(Arena &arena, Str before, Str inserted, Str after) {
  TextBuilder result = TextBuilder::start(arena, before.size() + inserted.size() + after.size());
  for (Str part : {before, inserted, after})
    appendText(arena, result, part);
  return result.finish(arena);
}
static Str replace(Context &context, Str text, int64_t start, int64_t count, Str replacement) {
  size_t from = atLeast(1, start, "REPLACE"), to = from + atLeast(0, count, "REPLACE");
  return join(context.arena, utf16Substring(context.arena, text, 0, from), replacement,
              utf16Substring(context.arena, text, to, std::max(to, text.size())));
}
/// Without `which`, which is then the lowest Integer, it replaces every occurrence.
static Str substitute(Context &context, Str text, Str wanted, Str replacement, int64_t which) {
  if (wanted.empty())
    return text;
  if (which == INT64_MIN)
    return replaceText(context.arena, text, wanted, replacement);
  size_t at = findBytes(text, wanted);
  for (size_t skip = atLeast(1, which, "SUBSTITUTE"); skip > 0 && at != Str::npos; --skip)
    at = findBytes(text, wanted, at + wanted.size());
  return at == Str::npos
             ? text
             : join(context.arena, text.substr(0, at), replacement, text.substr(at + wanted.size()));
}
static Str repeat(Context &context, Str text, int64_t count) {
  TextBuilder result = TextBuilder::start(context.arena, 0);
  result.reserve(context.arena, text.size() * atLeast(0, count, "REPT"));
  for (int64_t i = 0; i < count && !text.empty(); ++i)
    appendText(context.arena, result, text);
  return result.finish(context.arena);
}
KTRC_BUILTIN(formula_replace, replace, Pure);
KTRC_BUILTIN(formula_substitute, substitute, Pure);
KTRC_BUILTIN(formula_repeat, repeat, Pure);

/// Also turns each inner run of blanks into one space.
static Str trim(Context &context, Str text) {
  TextBuilder result = TextBuilder::start(context.arena, text.size());
  for (char byte : trimAscii(text))
    if (bool isBlank = static_cast<unsigned char>(byte) <= ' '; !isBlank || !result.view().ends_with(' '))
      result.append(context.arena, isBlank ? ' ' : byte);
  return result.finish(context.arena);
}
static Str clean(Context &context, Str text) {
  TextBuilder result = TextBuilder::start(context.arena, text.size());
  for (char byte : text)
    if (static_cast<unsigned char>(byte) >= ' ' && byte != 0x7F)
      result.append(context.arena, byte);
  return result.finish(context.arena);
}
KTRC_BUILTIN(formula_trim, trim, Pure);
KTRC_BUILTIN(formula_clean, clean, Pure);

static Str urlEncode(Context &context, Str text, Str encoding) {
  std::string_view bytes = Encoding::named(encoding).encode(context.arena, text);
  TextBuilder result = TextBuilder::start(context.arena, 3 * bytes.size());
  for (char byte : bytes) {
    char lower = asciiLower(byte);
    const char escaped[] = {'%', upperHexDigits[byte >> 4 & 15], upperHexDigits[byte & 15]};
    bool isPlain =
        isAsciiDigit(byte) || (lower >= 'a' && lower <= 'z') || Str(".-*_").find(byte) != Str::npos;
    result.append(context.arena, isPlain ? Str(&byte, 1) : Str(escaped, sizeof escaped));
  }
  return result.finish(context.arena);
}
KTRC_BUILTIN(formula_url_encode, urlEncode, PerRun);

} // namespace ktrc::formula
