// The boxes of the numeric primitives and of boolean.
#include "runtime/base/ascii.h"
#include "runtime/java/support.h"
#include "runtime/number/java_number.h"
#include "runtime/text/wtf8.h"

#include <charconv>

namespace ktrc::java {

[[noreturn]] static void throwNotANumber(std::optional<Str> text) {
  throwJava("java.lang.NumberFormatException",
            text ? fmt::format("For input string: \"{}\"", *text) : "null");
}

static int baseOf(int64_t radix) { return radix < 2 || radix > 36 ? 10 : static_cast<int>(radix); }

static int64_t parseWhole(std::optional<Str> text, int64_t radix, int64_t bits) {
  Str digits = text.value_or(Str());
  if (digits.starts_with('+') && !digits.starts_with("+-"))
    digits.remove_prefix(1);
  int64_t value = 0;
  auto [end, problem] = std::from_chars(digits.begin(), digits.end(), value, baseOf(radix));
  if (problem != std::errc() || end != digits.end() || baseOf(radix) != radix ||
      value << (64 - bits) >> (64 - bits) != value)
    throwNotANumber(text);
  return value;
}

template <class Real>
static double parseReal(Str text) {
  Str rest = trimAscii(text);
  double sign = rest.starts_with('-') ? -1 : 1;
  rest.remove_prefix(rest.starts_with('-') || rest.starts_with('+'));
  if (rest == "NaN" || rest == "Infinity")
    return rest == "NaN" ? NAN : sign * INFINITY;
  if (rest.empty() || !(isAsciiDigit(rest[0]) || rest[0] == '.'))
    throwNotANumber(text);
  rest.remove_suffix(asciiLower(rest.back()) == 'd' || asciiLower(rest.back()) == 'f');
  Real value = 0;
  auto [end, problem] = std::from_chars(rest.begin(), rest.end(), value);
  if (end != rest.end())
    throwNotANumber(text);
  if (problem == std::errc::result_out_of_range)
    value = rest.find('-') == rest.npos ? INFINITY : 0;
  return sign * value;
}
static bool parseBoolean(std::optional<Str> text) noexcept {
  return text && equalsIgnoringAsciiCase(*text, "true");
}
KTRC_BUILTIN(java_parse_whole, parseWhole, Pure);
KTRC_BUILTIN(java_parse_double, parseReal<double>, Pure);
KTRC_BUILTIN(java_parse_float, parseReal<float>, Pure);
KTRC_BUILTIN(java_parse_boolean, parseBoolean, Pure);

template <auto parse, class... Rest>
static auto orNull(Str text, Rest... rest) noexcept -> std::optional<decltype(parse(text, rest...))> {
  try {
    return parse(text, rest...);
  } catch (const Error &) {
    return std::nullopt;
  }
}
static std::optional<int64_t> wholeOrNull(Str text, int64_t bits) noexcept {
  return orNull<parseWhole>(text, 10, bits);
}
static std::optional<double> doubleOrNull(Str text) noexcept { return orNull<parseReal<double>>(text); }
KTRC_BUILTIN(java_whole_or_null, wholeOrNull, Pure);
KTRC_BUILTIN(java_double_or_null, doubleOrNull, Pure);

/// A script's text where Java wants a number, or a character.
static double scriptNumber(Str text) { return trimAscii(text).empty() ? 0 : parseReal<double>(text); }
static int64_t scriptChar(Str text) {
  return utf16Length(text) == 1 ? *utf16UnitAt(text, 0) : static_cast<uint16_t>(parseWhole(text, 10, 17));
}
KTRC_BUILTIN(java_script_number, scriptNumber, Pure);
KTRC_BUILTIN(java_script_char, scriptChar, Pure);

template <class Whole>
static Str textInRadix(Context &context, Whole value, int64_t radix) {
  char digits[65];
  return context.arena.copy(
      {digits, std::to_chars(digits, digits + sizeof digits, value, baseOf(radix)).ptr});
}
static Str signedText(Context &context, int64_t value, int64_t radix) noexcept {
  return textInRadix(context, value, radix);
}
static Str unsignedText(Context &context, int64_t value, int64_t mask, int64_t radix) noexcept {
  return textInRadix(context, static_cast<uint64_t>(value & mask), radix);
}
static int64_t bitCount(int64_t value, int64_t mask) noexcept { return __builtin_popcountll(value & mask); }
static bool isNotANumber(double value) noexcept { return std::isnan(value); }
static bool isInfinite(double value) noexcept { return std::isinf(value); }
KTRC_BUILTIN(java_signed_text, signedText, Pure);
KTRC_BUILTIN(java_unsigned_text, unsignedText, Pure);
KTRC_BUILTIN(java_bit_count, bitCount, Pure);
KTRC_BUILTIN(java_is_nan, isNotANumber, Pure);
KTRC_BUILTIN(java_is_infinite, isInfinite, Pure);

#define WHOLE_NUMBER(primitive, parse, bits, least, most)                                                    \
  "new(" primitive ") = $0\n"                                                                                \
  "new(String?) = java.parse_whole($0, 10, " bits ")\n"                                                      \
  "static Self valueOf(" primitive ") = $0\n"                                                                \
  "static Self valueOf(String?) = java.parse_whole($0, 10, " bits ")\n"                                      \
  "static Self valueOf(String?, int) = java.parse_whole($0, $1, " bits ")\n"                                 \
  "static " primitive " " parse "(String?) = java.parse_whole($0, 10, " bits ")\n"                           \
  "static " primitive " " parse "(String?, int) = java.parse_whole($0, $1, " bits ")\n"                      \
  "static String toString(" primitive ") = integer.java_text($0)\n"                                          \
  "static int compare(" primitive ", " primitive ") = integer.compare($0, $1)\n"                             \
  "static " primitive " MIN_VALUE = " least "\n"                                                             \
  "static " primitive " MAX_VALUE = " most "\n"                                                              \
  "static int SIZE = " bits "\n"                                                                             \
  "String toString() = integer.java_text($0)\n"                                                              \
  "int compareTo(Self) = integer.compare($0, $1)\n"                                                          \
  "long longValue() = $0\n"                                                                                  \
  "int intValue() = java.to_int($0)\n"                                                                       \
  "double doubleValue() = integer.to_number($0)\n"

#define WIDE_NUMBER(primitive, mask)                                                                         \
  "static String toString(" primitive ", int) = java.signed_text($0, $1)\n"                                  \
  "static String toHexString(" primitive ") = java.hex_text($0, " mask ")\n"                                 \
  "static String toOctalString(" primitive ") = java.unsigned_text($0, " mask ", 8)\n"                       \
  "static String toBinaryString(" primitive ") = java.unsigned_text($0, " mask ", 2)\n"                      \
  "static int bitCount(" primitive ") = java.bit_count($0, " mask ")\n"                                      \
  "static int signum(" primitive ") = integer.compare($0, 0)\n"                                              \
  "static " primitive " max(" primitive ", " primitive ") = value.select(integer.less($0, $1), $1, $0)\n"    \
  "static " primitive " min(" primitive ", " primitive ") = value.select(integer.less($0, $1), $0, $1)\n"

KTRC_JAVA_CLASS(Byte, "java.lang.Byte : Number Comparable", Integer,
                WHOLE_NUMBER("byte", "parseByte", "8", "-128", "127"));
KTRC_JAVA_CLASS(Short, "java.lang.Short : Number Comparable", Integer,
                WHOLE_NUMBER("short", "parseShort", "16", "-32768", "32767"));
KTRC_JAVA_CLASS(Integer, "java.lang.Integer : Number Comparable", Integer,
                WHOLE_NUMBER("int", "parseInt", "32", "-2147483648", "2147483647")
                    WIDE_NUMBER("int", "4294967295"));
KTRC_JAVA_CLASS(Long, "java.lang.Long : Number Comparable", Integer,
                WHOLE_NUMBER("long", "parseLong", "64", "-9223372036854775808", "9223372036854775807")
                    WIDE_NUMBER("long", "-1"));

#define REAL_NUMBER(primitive, parse, text, least, most)                                                     \
  "new(" primitive ") = $0\n"                                                                                \
  "new(String) = java.parse_" primitive "($0)\n"                                                             \
  "static Self valueOf(" primitive ") = $0\n"                                                                \
  "static Self valueOf(String) = java.parse_" primitive "($0)\n"                                             \
  "static " primitive " " parse "(String) = java.parse_" primitive "($0)\n"                                  \
  "static String toString(" primitive ") = " text "($0)\n"                                                   \
  "static int compare(" primitive ", " primitive ") = number.compare($0, $1)\n"                              \
  "static boolean isNaN(" primitive ") = java.is_nan($0)\n"                                                  \
  "static boolean isInfinite(" primitive ") = java.is_infinite($0)\n"                                        \
  "static " primitive " MIN_VALUE = " least "\n"                                                             \
  "static " primitive " MAX_VALUE = " most "\n"                                                              \
  "static " primitive " NaN = number.divide(0.0, 0.0)\n"                                                     \
  "static " primitive " POSITIVE_INFINITY = number.divide(1.0, 0.0)\n"                                       \
  "static " primitive " NEGATIVE_INFINITY = number.divide(-1.0, 0.0)\n"                                      \
  "String toString() = " text "($0)\n"                                                                       \
  "int compareTo(Self) = number.compare($0, $1)\n"                                                           \
  "boolean isNaN() = java.is_nan($0)\n"                                                                      \
  "boolean isInfinite() = java.is_infinite($0)\n"                                                            \
  "double doubleValue() = $0\n"                                                                              \
  "long longValue() = number.truncate($0)\n"                                                                 \
  "int intValue() = java.truncate_to_int($0)\n"

KTRC_JAVA_CLASS(
    Double, "java.lang.Double : Number Comparable", Number,
    REAL_NUMBER("double", "parseDouble", "number.java_text", "4.9e-324",
                "1.7976931348623157e308") "static long doubleToLongBits(double) = value.reinterpret($0)\n"
                                          "static double longBitsToDouble(long) = value.reinterpret($0)");
KTRC_JAVA_CLASS(Float, "java.lang.Float : Number Comparable", Number,
                REAL_NUMBER("float", "parseFloat", "java.float_text", "1.401298464324817e-45",
                            "3.4028234663852886e38") "new(double) = java.to_float($0)");

KTRC_JAVA_CLASS(Boolean, "java.lang.Boolean : Comparable", Boolean, R"(
  new(boolean) = $0
  new(String?) = java.parse_boolean($0)
  static Boolean TRUE = true
  static Boolean FALSE = false
  static Boolean valueOf(boolean) = $0
  static Boolean valueOf(String?) = java.parse_boolean($0)
  static boolean parseBoolean(String?) = java.parse_boolean($0)
  static String toString(boolean) = java.boolean_text($0)
  boolean booleanValue() = $0
  String toString() = java.boolean_text($0)
)");

} // namespace ktrc::java
