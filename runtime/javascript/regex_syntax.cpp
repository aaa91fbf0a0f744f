#include "runtime/javascript/regex_syntax.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/javascript/errors.h"
#include "runtime/text/wtf8.h"

namespace ktrc::javascript {
namespace {

/// Rhino's words take in all letters.
constexpr Str wordCharacters = R"(\p{L}0-9_)";
constexpr Str spaces = R"(\t-\r \xA0\u1680\u180E\u2000-\u200A\u2028\u2029\u202F\u205F\u3000\uFEFF)";
constexpr Str lineBreaks = R"(\n\r\u2028\u2029)";

class Translator {
public:
  Translator(std::u16string_view source, bool isMultiline) : source(source), isMultiline(isMultiline) {}

  std::string run() {
    while (at < source.size()) {
      char16_t c = source[at++];
      if (c == '\\')
        out += escape(false);
      else if (c == '[')
        characterClass();
      else if (c == '.')
        out += fmt::format("[^{}]", lineBreaks);
      else if (c == '^')
        out += isMultiline ? fmt::format("(?<![^{}])", lineBreaks) : "\\A";
      else if (c == '$')
        out += isMultiline ? fmt::format("(?![^{}])", lineBreaks) : "\\z";
      else if (c == '(')
        group();
      else if (c == ')' || c == '|' || c == '*' || c == '+' || c == '?')
        out += static_cast<char>(c);
      else if (c != '{' || !count())
        out += literal(c);
    }
    return out;
  }

private:
  char16_t peek(size_t ahead = 0) const { return at + ahead < source.size() ? source[at + ahead] : 0; }
  bool accept(char16_t c) { return peek() == c && (++at, true); }
  static bool isDigit(char16_t c) { return c >= '0' && c <= '9'; }
  static std::string literal(uint32_t unit) { return fmt::format("\\x{{{:x}}}", unit); }

  void group() {
    out += '(';
    if (peek() == '?' && peek(1) != ':' && peek(1) != '=' && peek(1) != '!')
      fail("`(?` must be followed by `:`, `=` or `!`");
    groupCount += peek() != '?';
    for (int copied = peek() == '?' ? 2 : 0; copied > 0; --copied)
      out += static_cast<char>(source[at++]);
  }

  /// A brace that starts no count is itself.
  bool count() {
    size_t end = source.find_first_not_of(u"0123456789,", at);
    if (!isDigit(peek()) || end == Str::npos || source[end] != '}')
      return false;
    for (--at; at <= end; ++at)
      out += static_cast<char>(source[at]);
    return true;
  }

  std::optional<uint32_t> number(size_t least, size_t most, size_t radix) {
    uint32_t value = 0;
    size_t digits = 0;
    for (size_t digit;
         digits < most && peek(digits) < 0x80 &&
         (digit = Str("0123456789abcdef").find(asciiLower(static_cast<char>(peek(digits))))) < radix;
         ++digits)
      value = value * radix + digit;
    if (digits < least)
      return std::nullopt;
    at += digits;
    return value;
  }

  /// A set comes back in brackets.
  std::string escape(bool isInClass) {
    if (at == source.size())
      fail("the pattern ends with a backslash");
    if (!isInClass && isDigit(peek()) && peek() != '0' && peek() - '0' <= groupCount)
      return fmt::format("(?:\\{})", *number(1, groupCount > 9 ? 2 : 1, 10));
    if (std::optional<uint32_t> octal = number(1, 3, 8))
      return literal(*octal);
    char16_t c = source[at++];
    char letter = c < 0x80 ? static_cast<char>(c) : ' ', lower = asciiLower(letter);
    if (lower == 'd' || lower == 's' || lower == 'w')
      return fmt::format("[{}{}]", letter == lower ? "" : "^",
                         lower == 'd'   ? "0-9"
                         : lower == 's' ? spaces
                                        : wordCharacters);
    if (lower == 'b' && !isInClass)
      return {'\\', letter};
    if (size_t control = Str("btnvfr").find(letter); control != Str::npos)
      return literal(8 + control);
    if (letter == 'x' || letter == 'u')
      return literal(number(letter == 'x' ? 2 : 4, letter == 'x' ? 2 : 4, 16).value_or(c));
    return literal(letter == 'c' && at < source.size() ? source[at++] & 31 : c);
  }

  void characterClass() {
    bool isNegated = accept('^');
    auto member = [&] { return accept('\\') ? escape(true) : literal(source[at++]); };
    std::string members;
    while (!accept(']')) {
      if (at >= source.size())
        fail("a `[` is never closed");
      std::string first = member();
      members += first;
      if (first[0] != '[' && peek() == '-' && peek(1) != ']' && peek(1) != 0) {
        ++at;
        std::string last = member();
        members += (last[0] == '[' ? literal('-') : "-") + last;
      }
    }
    // Java 8 does not negate a class within a class.
    if (members.empty())
      out += isNegated ? "[\\s\\S]" : "(?!)";
    else if (isNegated && members.find('[') != Str::npos)
      out += "(?:(?![" + members + "])[\\s\\S])";
    else
      out += (isNegated ? "[^" : "[") + members + "]";
  }

  std::u16string_view source;
  bool isMultiline;
  size_t at = 0;
  int groupCount = 0;
  std::string out;
};

} // namespace

std::shared_ptr<const Regex> compileRegex(Str pattern, Str flags) {
  try {
    if (flags.find_first_not_of("gim") != Str::npos)
      fail("its flags may only be g, i and m");
    Arena arena;
    std::string translated =
        Translator(toUtf16(arena, arena.copy(pattern)), flags.find('m') != Str::npos).run();
    return std::make_shared<Regex>(
        translated, flags.find('i') != Str::npos ? RegexFlag::CaseInsensitive | RegexFlag::UnicodeCase : 0);
  } catch (const Error &error) {
    throwScriptError("SyntaxError",
                     fmt::format("/{}/{} is no regular expression: {}", pattern, flags, error.message));
  }
}

bool isValidRegex(Str pattern, Str flags) {
  try {
    return compileRegex(pattern, flags) != nullptr;
  } catch (const Error &) {
    return false;
  }
}

} // namespace ktrc::javascript
