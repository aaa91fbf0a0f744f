// The text helpers of commons-lang and of Kettle's Const and Utils. Most take null, and give null for it.
#include "runtime/java/support.h"
#include "runtime/text/case.h"
#include "runtime/text/character.h"
#include "runtime/text/search.h"
#include "runtime/text/trim.h"

#include <algorithm>

namespace ktrc::java {

static int64_t lengthOf(Str text) { return static_cast<int64_t>(utf16Length(text)); }

static Str pad(Context &context, Str text, int64_t length, std::optional<Str> filler, bool atLeft) {
  Str unit = filler && !filler->empty() ? *filler : " ";
  int64_t missing = length - lengthOf(text);
  std::string padding;
  for (int64_t filled = 0, step = lengthOf(context.arena.copy(unit)); filled < missing; filled += step)
    padding += unit;
  Str cut = utf16Substring(context.arena, context.arena.copy(padding), 0, std::max<int64_t>(missing, 0));
  return context.arena.copy(std::string(atLeft ? cut : text).append(atLeft ? text : cut));
}

/// A negative index counts from the end.
static Str between(Context &context, Str text, int64_t from, int64_t to) noexcept {
  auto place = [&](int64_t index) {
    return std::max<int64_t>(index < 0 ? index + lengthOf(text) : index, 0);
  };
  return utf16Substring(context.arena, text, std::min(place(from), place(to)), place(to));
}

static Str sideOf(Str text, std::optional<Str> separator, bool last, bool after) noexcept {
  size_t at = !separator ? Str::npos : last ? text.rfind(*separator) : text.find(*separator);
  if (at == Str::npos)
    return after ? text.substr(text.size()) : text;
  return after ? text.substr(at + separator->size()) : text.substr(0, at);
}

static Str withoutEnd(Str text, std::optional<Str> part, bool last) noexcept {
  if (!part || !(last ? text.ends_with(*part) : text.starts_with(*part)))
    return text;
  return text.substr(last ? 0 : part->size(), text.size() - part->size());
}

static Str withFirstLetter(Context &context, Str text, bool upper) {
  if (text.empty())
    return text;
  size_t at = 0;
  char32_t first = nextCodePoint(text, at);
  TextBuilder out = TextBuilder::start(context.arena, text.size() + 2);
  appendCodePoint(context.arena, out, upper ? upperCodePoint(first) : lowerCodePoint(first));
  out.append(context.arena, text.substr(at));
  return out.view();
}

static bool consistsOf(Str text, bool letters, bool digits) noexcept {
  for (size_t at = 0; at < text.size();)
    if (char32_t c = nextCodePoint(text, at); !(letters && isLetter(c)) && !(digits && isDigit(c)))
      return false;
  return true;
}

static int64_t countMatches(Str text, Str part) noexcept {
  int64_t count = 0;
  for (size_t at = 0; !part.empty() && (at = findBytes(text, part, at)) != Str::npos; at += part.size())
    ++count;
  return count;
}

/// Null stands for whitespace.
static bool isAmong(std::optional<Str> characters, char32_t c) {
  char bytes[4];
  return characters ? characters->find({bytes, encodeCodePoint(bytes, c)}) != Str::npos : isJavaWhitespace(c);
}

static Str strip(Str text, std::optional<Str> characters, bool start, bool end) noexcept {
  for (size_t at = 0; start && !text.empty() && isAmong(characters, nextCodePoint(text, at)); at = 0)
    text.remove_prefix(at);
  for (size_t at = text.size(); end && at > 0 && isAmong(characters, previousCodePoint(text, at));)
    text = text.substr(0, at);
  return text;
}

/// The pieces between any of the separators, without the empty ones.
static ScriptArray *split(Context &context, std::optional<Str> text, std::optional<Str> separators) {
  if (!text)
    return nullptr;
  ScriptArray &pieces = makeObjectArray(context, "java.lang.String[]");
  for (Str rest = *text; !(rest = strip(rest, separators, true, false)).empty();) {
    size_t size = 0;
    for (size_t at = 0; at < rest.size() && !isAmong(separators, nextCodePoint(rest, at));)
      size = at;
    pieces.push(context, valueOf(boxString(context, rest.substr(0, size))));
    rest.remove_prefix(size);
  }
  return &pieces;
}
KTRC_BUILTIN(java_pad, pad, Pure);
KTRC_BUILTIN(java_between, between, Pure);
KTRC_BUILTIN(java_side_of, sideOf, Pure);
KTRC_BUILTIN(java_without_end, withoutEnd, Pure);
KTRC_BUILTIN(java_first_letter, withFirstLetter, Pure);
KTRC_BUILTIN(java_consists_of, consistsOf, Pure);
KTRC_BUILTIN(java_count_matches, countMatches, Pure);
KTRC_BUILTIN(java_strip, strip, Pure);
KTRC_BUILTIN(java_split_at_any, split, Reads);

#define IS_EMPTY(text) "value.or_else(string.is_empty(" text "), true)"
#define UNLESS_EMPTY(text, fallback) "value.select(" IS_EMPTY(text) ", " fallback ", " text ")\n"
#define SAME(comparison)                                                                                     \
  "value.or_else(" comparison "($0, $1), boolean.and(value.is_null($0), value.is_null($1)))\n"

// clang-format off
#define STRING_UTILS                                                                                         \
  "static boolean isEmpty(String?) = " IS_EMPTY("$0") "\n"                                                   \
  "static boolean isNotEmpty(String?) = boolean.not(" IS_EMPTY("$0") ")\n"                                   \
  "static boolean isBlank(String?) = " IS_EMPTY("string.trim($0)") "\n"                                      \
  "static boolean isNotBlank(String?) = boolean.not(" IS_EMPTY("string.trim($0)") ")\n"                      \
  "static String defaultIfEmpty(String?, String?) = " UNLESS_EMPTY("$0", "$1")                               \
  "static String defaultIfBlank(String?, String?) = value.select(" IS_EMPTY("string.trim($0)") ", $1, $0)\n" \
  "static String trimToNull(String?) = " UNLESS_EMPTY("string.trim_controls($0)", "null:String")             \
  "static boolean equals(String?, String?) = " SAME("string.equal")                                          \
  "static boolean equalsIgnoreCase(String?, String?) = " SAME("string.equal_ignoring_case")                  \
  "static boolean startsWith(String?, String?) = " SAME("string.starts_with")                                \
  "static boolean endsWith(String?, String?) = " SAME("string.ends_with")
// clang-format on

KTRC_JAVA_CLASS(StringUtils, "org.apache.commons.lang.StringUtils", Object, STRING_UTILS R"(
  static String EMPTY = ''
  static int length(String?) = value.or_else(string.length($0), 0)
  static String defaultString(String?) = value.or_else($0, '')
  static String defaultString(String?, String?) = value.or_else($0, $1)
  static String trim(String?) = string.trim_controls($0)
  static String trimToEmpty(String?) = value.or_else(string.trim_controls($0), '')
  static String strip(String?) = string.trim($0)
  static String strip(String?, String?) = java.strip($0, $1, true, true)
  static String stripStart(String?, String?) = java.strip($0, $1, true, false)
  static String stripEnd(String?, String?) = java.strip($0, $1, false, true)
  static String upperCase(String?) = string.upper($0)
  static String lowerCase(String?) = string.lower($0)
  static String capitalize(String?) = java.first_letter($0, true)
  static String uncapitalize(String?) = java.first_letter($0, false)
  static String reverse(String?) = java.reversed($0)
  static String repeat(String?, int) = string.times($0, value.select(integer.less($1, 0), 0, $1))
  static String leftPad(String?, int) = java.pad($0, $1, ' ', true)
  static String leftPad(String?, int, String?) = java.pad($0, $1, $2, true)
  static String leftPad(String?, int, char) = java.pad($0, $1, string.of_code_point($2), true)
  static String rightPad(String?, int) = java.pad($0, $1, ' ', false)
  static String rightPad(String?, int, String?) = java.pad($0, $1, $2, false)
  static String rightPad(String?, int, char) = java.pad($0, $1, string.of_code_point($2), false)
  static String left(String?, int) = string.substring($0, 0, $1)
  static String right(String?, int) = string.substring($0, integer.subtract(string.length($0), $1), 2147483647)
  static String substring(String?, int) = java.between($0, $1, 2147483647)
  static String substring(String?, int, int) = java.between($0, $1, $2)
  static String substringBefore(String?, String?) = java.side_of($0, $1, false, false)
  static String substringAfter(String?, String?) = java.side_of($0, $1, false, true)
  static String substringBeforeLast(String?, String?) = java.side_of($0, $1, true, false)
  static String substringAfterLast(String?, String?) = java.side_of($0, $1, true, true)
  static String removeStart(String?, String?) = java.without_end($0, $1, false)
  static String removeEnd(String?, String?) = java.without_end($0, $1, true)
  static String remove(String?, String?) = value.or_else(string.replace($0, $1, ''), $0)
  static String replace(String?, String?, String?) = value.select(string.is_empty($1), $0, value.or_else(string.replace($0, $1, $2), $0))
  static boolean contains(String?, String?) = value.or_else(string.contains($0, $1), false)
  static boolean containsIgnoreCase(String?, String?) = value.or_else(string.contains(string.fold_case($0), string.fold_case($1)), false)
  static int indexOf(String?, String?) = value.or_else(string.index_of($0, $1, 0), -1)
  static int countMatches(String?, String?) = value.or_else(java.count_matches($0, $1), 0)
  static boolean isNumeric(String?) = value.or_else(java.consists_of($0, false, true), false)
  static boolean isAlpha(String?) = value.or_else(java.consists_of($0, true, false), false)
  static boolean isAlphanumeric(String?) = value.or_else(java.consists_of($0, true, true), false)
  static String deleteWhitespace(String?) = value.select(value.is_null($0), $0, java.join(java.split_at_any(value.or_else($0, ''), null:String), '', ''))
  static String normalizeSpace(String?) = value.select(value.is_null($0), $0, java.join(java.split_at_any(value.or_else($0, ''), null:String), ' ', ''))
  static String[] split(String?) = java.split_at_any($0, null:String)
  static String[] split(String?, String?) = java.split_at_any($0, $1)
  static String[] split(String?, char) = java.split_at_any($0, string.of_code_point($1))
  static String join(Object[], String?) = java.join($0, value.or_else($1, ''), '')
  static String join(Object[], char) = java.join($0, string.of_code_point($1), '')
  static String join(Collection, String?) = java.join(java.items($0), value.or_else($1, ''), '')
  static String join(Collection, char) = java.join(java.items($0), string.of_code_point($1), '')
)");
KTRC_JAVA_CLASS(StringUtils3, "org.apache.commons.lang3.StringUtils : org.apache.commons.lang.StringUtils",
                Object, R"(
  static String SPACE = ' '
  static boolean isNumeric(String?) = value.or_else(boolean.and(java.consists_of($0, false, true), boolean.not(string.is_empty($0))), false)
  static boolean isAlpha(String?) = value.or_else(boolean.and(java.consists_of($0, true, false), boolean.not(string.is_empty($0))), false)
  static boolean isAlphanumeric(String?) = value.or_else(boolean.and(java.consists_of($0, true, true), boolean.not(string.is_empty($0))), false)
  static String stripAccents(String?) = value.select(value.is_null($0), $0, regex.replace_all(java.regex('\p{InCombiningDiacriticalMarks}+', 0), java.normalize(value.or_else($0, ''), false), ''))
)");
KTRC_JAVA_CLASS(StringTokenizer, "java.util.StringTokenizer", Object, R"(
  new(String) = java.split_at_any($0, null:String); array.reverse($1); java.list($class, $1)
  new(String, String) = java.split_at_any($0, $1); array.reverse($2); java.list($class, $2)
  int countTokens() = java.size($0)
  boolean hasMoreTokens() = integer.less(0, java.size($0))
  boolean hasMoreElements() = integer.less(0, java.size($0))
  String nextToken() = java.unbox(java.list_poll($0, true, true))
  Object nextElement() = java.list_poll($0, true, true)
)");
KTRC_JAVA_CLASS(StringEscapeUtils, "org.apache.commons.lang.StringEscapeUtils", Object, R"(
  static String escapeXml(String?) = escape.xml($0)
  static String escapeHtml(String?) = escape.html($0)
  static String escapeSql(String?) = escape.sql($0)
  static String unescapeXml(String?) = unescape.xml($0)
  static String unescapeHtml(String?) = unescape.html($0)
)");

KTRC_JAVA_CLASS(Utils, "org.pentaho.di.core.util.Utils", Object,
                "static boolean isEmpty(String?) = " IS_EMPTY("$0"));
KTRC_JAVA_CLASS(Const, "org.pentaho.di.core.Const", Object,
                "static boolean isEmpty(String?) = " IS_EMPTY(
                    "$0") "\n"
                          "static String NVL(String?, String?) = " UNLESS_EMPTY("$0", "$1") R"(
  static String CR = string.of_code_point(10)
  static String FILE_SEPARATOR = '/'
  static byte[] createByteArray(int) = java.bytes_new($0)
  static String nullToEmpty(String?) = value.or_else($0, '')
  static String trim(String?) = string.trim($0)
  static String ltrim(String?) = string.trim_left($0)
  static String rtrim(String?) = string.trim_right($0)
  static boolean onlySpaces(String) = string.is_empty(string.trim($0))
  static int toInt(String?, int) = value.or_else(java.whole_or_null($0, 32), $1)
  static long toLong(String?, long) = value.or_else(java.whole_or_null($0, 64), $1)
  static double toDouble(String?, double) = value.or_else(java.double_or_null($0), $1)
  static double round(double, int) = number.round_to($0, $1, 6)
  static double round(double, int, int) = number.round_to($0, $1, $2)
  static String rightPad(String?, int) = string.substring(java.pad(value.or_else($0, ''), $1, ' ', false), 0, $1)
  static String replace(String?, String?, String?) = string.replace($0, $1, $2)
  static String initCap(String?) = value.or_else(string.init_cap($0), '')
  static String getDigitsOnly(String?) = string.keep_digits($0)
  static String removeDigits(String?) = string.remove_digits($0)
)");

} // namespace ktrc::java
