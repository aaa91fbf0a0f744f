// Kettle's functions that pad, trim, search and test text.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/encoding/encoding.h"
#include "runtime/number/java_number.h"
#include "runtime/text/search.h"

namespace ktrc::javascript {

/// What `\s` matches in Java.
constexpr std::string_view blanks = " \t\n\v\f\r";

static Str trimStart(Str text) noexcept {
  return text.substr(std::min(text.find_first_not_of(blanks), text.size()));
}
static Str trimEnd(Str text) noexcept { return text.substr(0, text.find_last_not_of(blanks) + 1); }
KTRC_BUILTIN(kettle_ltrim, trimStart, Pure);
KTRC_BUILTIN(kettle_rtrim, trimEnd, Pure);

/// Adds whole fillers, so the result may be longer than asked.
template <bool atStart>
static Str pad(Context &context, Str text, Str filler, double length) {
  int64_t missing = std::max<int64_t>(truncateToLong(length), 0) - static_cast<int64_t>(utf16Length(text));
  if (missing <= 0)
    return text;
  if (filler.empty())
    fail("{}: the filler is empty", atStart ? "lpad" : "rpad");
  auto step = static_cast<int64_t>(utf16Length(filler));
  TextBuilder padded = TextBuilder::start(context.arena, text.size() + 16);
  if (!atStart)
    appendText(context.arena, padded, text);
  for (; missing > 0; missing -= step)
    appendText(context.arena, padded, filler);
  if (atStart)
    appendText(context.arena, padded, text);
  return padded.finish(context.arena);
}
KTRC_BUILTIN(kettle_lpad, pad<true>, Pure);
KTRC_BUILTIN(kettle_rpad, pad<false>, Pure);

static Str fillString(Context &context, Str filler, double count) {
  if (utf16Length(filler) != 1 || truncateToLong(count) < 0)
    fail("fillString needs one character and a count that is not negative, but got `{}` and {}", filler,
         count);
  return pad<true>(context, filler.substr(0, 0), filler, count);
}
KTRC_BUILTIN(kettle_fill_string, fillString, Pure);

static int64_t indexFrom(Context &context, std::optional<Str> text, std::optional<Str> wanted,
                         double from) noexcept {
  return text && wanted ? indexOfText(context.arena, *text, *wanted, static_cast<int32_t>(roundToLong(from)))
                        : -1;
}
static int64_t indexOf(Context &context, std::optional<Str> text, std::optional<Str> wanted) noexcept {
  return indexFrom(context, text, wanted, 0);
}
KTRC_BUILTIN(kettle_index_of, indexOf, Pure);
KTRC_BUILTIN(kettle_index_from, indexFrom, Pure);

static Str removeLineBreaks(Context &context, Str text) {
  return replaceText(context.arena, replaceText(context.arena, text, "\n", ""), "\r", "");
}
KTRC_BUILTIN(kettle_remove_crlf, removeLineBreaks, Pure);

static bool passesLuhn(Str text) noexcept {
  int64_t sum = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (!isAsciiDigit(text[i]))
      return false;
    int digit = (text[i] - '0') << (text.size() - i + 1) % 2;
    sum += digit > 9 ? digit - 9 : digit;
  }
  return sum % 10 == 0;
}
KTRC_BUILTIN(kettle_luhn_check, passesLuhn, Pure);

static bool isMailValid(std::optional<Str> text) noexcept {
  return text && text->find('@') != Str::npos && text->find('.') != Str::npos;
}
KTRC_BUILTIN(kettle_is_mail_valid, isMailValid, Pure);

/// Whether the text's bytes in the default encoding are also valid in the other.
static bool isCodepage(Context &context, Str text, Str name) {
  std::optional<Encoding> encoding = Encoding::find(name);
  if (!encoding)
    return false;
  std::string_view bytes = Encoding::named({}).encode(context.arena, text);
  char *decoded = context.arena.allocate(3 * bytes.size());
  return Str(decoded, encoding->decodePiece(bytes, decoded, true).written).find(Encoding::invalidMark) ==
         Str::npos;
}
KTRC_BUILTIN(kettle_is_codepage, isCodepage, PerRun);

} // namespace ktrc::javascript
