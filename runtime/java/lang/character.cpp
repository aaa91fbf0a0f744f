// java.lang.Character. Its predicates take an int, to which a char widens.
#include "runtime/text/character.h"

#include "runtime/java/support.h"
#include "runtime/text/case.h"
#include "runtime/text/trim.h"

#include <unicode/uchar.h>

namespace ktrc::java {

template <auto predicate>
static bool test(int64_t c) noexcept {
  return c >= 0 && c <= 0x10FFFF && isKnownToJava(static_cast<char32_t>(c)) &&
         predicate(static_cast<char32_t>(c));
}
static bool isUpper(char32_t c) { return u_isUUppercase(static_cast<UChar32>(c)); }
static bool isLower(char32_t c) { return u_isULowercase(static_cast<UChar32>(c)); }
static bool isAlphabetic(char32_t c) { return u_isUAlphabetic(static_cast<UChar32>(c)); }
static bool isSpace(char32_t c) { return u_isJavaSpaceChar(static_cast<UChar32>(c)); }
static bool isControl(char32_t c) { return c < 0x20 || (c >= 0x7F && c < 0xA0); }
KTRC_BUILTIN(java_is_letter, test<isLetter>, Pure);
KTRC_BUILTIN(java_is_digit, test<isDigit>, Pure);
KTRC_BUILTIN(java_is_upper, test<isUpper>, Pure);
KTRC_BUILTIN(java_is_lower, test<isLower>, Pure);
KTRC_BUILTIN(java_is_alphabetic, test<isAlphabetic>, Pure);
KTRC_BUILTIN(java_is_whitespace, test<isJavaWhitespace>, Pure);
KTRC_BUILTIN(java_is_space, test<isSpace>, Pure);
KTRC_BUILTIN(java_is_control, test<isControl>, Pure);

static int64_t upper(int64_t c) noexcept { return upperCodePoint(static_cast<char32_t>(c)); }
static int64_t lower(int64_t c) noexcept { return lowerCodePoint(static_cast<char32_t>(c)); }
static int64_t digitValue(int64_t c, int64_t radix) noexcept {
  return radix > 36 ? -1 : u_digit(static_cast<UChar32>(c), static_cast<int8_t>(std::max<int64_t>(radix, 0)));
}
static int64_t digitFor(int64_t digit, int64_t radix) noexcept {
  return digit < 0 || digit >= radix || radix > 36 ? 0 : digit < 10 ? '0' + digit : 'a' + digit - 10;
}
KTRC_BUILTIN(java_upper_char, upper, Pure);
KTRC_BUILTIN(java_lower_char, lower, Pure);
KTRC_BUILTIN(java_digit_value, digitValue, Pure);
KTRC_BUILTIN(java_digit_for, digitFor, Pure);

// The overloads for char let a script pass a string of one character.
#define PREDICATE(name, recipe)                                                                              \
  "static boolean " name "(char) = " recipe "\nstatic boolean " name "(int) = " recipe "\n"

// clang-format off
KTRC_JAVA_CLASS(Character, "java.lang.Character : Comparable", Integer,
  PREDICATE("isLetter", "java.is_letter($0)")
  PREDICATE("isDigit", "java.is_digit($0)")
  PREDICATE("isLetterOrDigit", "boolean.or(java.is_letter($0), java.is_digit($0))")
  PREDICATE("isUpperCase", "java.is_upper($0)")
  PREDICATE("isLowerCase", "java.is_lower($0)")
  PREDICATE("isAlphabetic", "java.is_alphabetic($0)")
  PREDICATE("isWhitespace", "java.is_whitespace($0)")
  PREDICATE("isSpaceChar", "java.is_space($0)")
  PREDICATE("isISOControl", "java.is_control($0)") R"(
  new(char) = $0
  static Character valueOf(char) = $0
  static char MIN_VALUE = 0
  static char MAX_VALUE = 65535
  static char toUpperCase(char) = java.upper_char($0)
  static int toUpperCase(int) = java.upper_char($0)
  static char toLowerCase(char) = java.lower_char($0)
  static int toLowerCase(int) = java.lower_char($0)
  static int digit(char, int) = java.digit_value($0, $1)
  static int getNumericValue(char) = java.digit_value($0, 36)
  static char forDigit(int, int) = java.digit_for($0, $1)
  static char[] toChars(int) = java.to_chars(java.present(string.of_code_point($0)))
  static String toString(char) = string.of_code_point($0)
  char charValue() = $0
  int compareTo(Character) = integer.subtract($0, $1)
  String toString() = string.of_code_point($0)
)");
// clang-format on

} // namespace ktrc::java
