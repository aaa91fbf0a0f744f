// String.format: the conversions s, b, c, d, o, x, e, f, n and the common ones of t.
#include "runtime/base/ascii.h"
#include "runtime/java/math/big.h"
#include "runtime/java/support.h"
#include "runtime/java/text/locales.h"
#include "runtime/number/big_number.h"
#include "runtime/text/case.h"
#include "runtime/time/date_format.h"

#include <cmath>

namespace ktrc::java {
namespace {

[[noreturn]] void refuse(std::string_view problem) { throwJava("java.util.IllegalFormatException", problem); }

class Formatter {
public:
  Formatter(Context &context, Str locale, Str mask, const ScriptArray &arguments)
      : context(context), arena(context.arena), locale(localeOf(locale)), rest(mask), arguments(arguments) {}

  Str run() {
    TextBuilder out = TextBuilder::start(arena, rest.size() + 32);
    for (size_t percent; (percent = rest.find('%')) != rest.npos;) {
      appendText(arena, out, rest.substr(0, percent));
      rest.remove_prefix(percent + 1);
      readSpecifier();
      std::string text = convert();
      if (conversion >= 'A' && conversion <= 'Z')
        text = toUpperCase(arena, arena.copy(text), CaseRules::General);
      std::string padding(missingWidth(text), ' ');
      out.append(arena, has('-') ? text + padding : padding + text);
    }
    appendText(arena, out, rest);
    return out.finish(arena);
  }

private:
  bool has(char flag) const { return flags.find(flag) != flags.npos; }
  size_t missingWidth(const std::string &text) const {
    return width ? width - std::min(width, utf16Length(arena.copy(text))) : 0;
  }

  size_t takeNumber() {
    size_t number = 0;
    for (; !rest.empty() && isAsciiDigit(rest[0]); rest.remove_prefix(1))
      number = std::min<size_t>(number * 10 + (rest[0] - '0'), INT32_MAX);
    return number;
  }

  char takeLetter() {
    if (rest.empty())
      refuse("the format ends within a `%` specifier");
    return std::exchange(rest, rest.substr(1))[0];
  }

  void readSpecifier() {
    Str start = rest;
    position = takeNumber();
    if (rest.starts_with('$'))
      rest.remove_prefix(1);
    else
      rest = start, position = 0;
    flags = rest.substr(0, rest.find_first_not_of("-#+ 0,(<"));
    rest.remove_prefix(flags.size());
    width = takeNumber();
    precision = rest.starts_with('.') ? (rest.remove_prefix(1), std::optional(takeNumber())) : std::nullopt;
    conversion = takeLetter();
  }

  ScriptObject *takeArgument() {
    current = has('<') ? current : position ? position - 1 : next++;
    if (current >= arguments.size())
      refuse(fmt::format("the format's `%{}` has no argument", conversion));
    return objectIn(arguments.items()[current]);
  }

  std::string limited(Str text) const {
    return std::string(precision ? utf16Substring(arena, arena.copy(text), 0, *precision) : text);
  }

  std::string convert() {
    char kind = asciiLower(conversion);
    if (kind == '%' || kind == 'n')
      return kind == '%' ? "%" : "\n";
    ScriptObject *argument = takeArgument();
    const Box *boxed = asBox(argument);
    Type type = boxed ? boxed->storage : Type::Object;
    bool isBigInteger = boxed && boxed->name == "java.math.BigInteger";
    if (kind == 'b')
      return limited(argument && (type != Type::Boolean || boxed->value.integer) ? "true" : "false");
    if (kind == 't')
      return argument ? datePart(takeLetter(), boxed) : (takeLetter(), "null");
    if (kind == 's' || !argument)
      return limited(textOf(context, argument));
    if (kind == 'c' && type == Type::Integer) {
      char bytes[4];
      return {bytes, encodeCodePoint(bytes, static_cast<char32_t>(boxed->value.integer) & 0x1FFFFF)};
    }
    if (kind == 'd' && (type == Type::Integer || isBigInteger))
      return fixed(digitsOf(*boxed), 0);
    if ((kind == 'x' || kind == 'o') && (type == Type::Integer || isBigInteger))
      return inRadix(*boxed, kind == 'x' ? 16 : 8);
    if ((kind == 'f' || kind == 'e') && (type == Type::Number || (type == Type::BigNumber && !isBigInteger)))
      return real(*boxed, kind == 'e');
    refuse(fmt::format("`%{}` cannot format a {}", conversion, argument->className()));
  }

  Digits digitsOf(const Box &number) {
    if (number.storage == Type::BigNumber)
      return big::digitsOf(arena, {number.value.text()});
    return number.storage == Type::Number ? Digits::ofDouble(buffer, number.value.number)
                                          : Digits::ofInteger(buffer, number.value.integer);
  }

  std::string zeroFilled(const std::string &prefix, const std::string &body) const {
    return prefix + std::string(has('0') ? missingWidth(prefix + body) : 0, '0') + body;
  }

  std::string withSign(bool negative, const std::string &body) const {
    if (negative)
      return has('(') ? zeroFilled("(", body + ')') : zeroFilled("-", body);
    return zeroFilled(has('+') ? "+" : has(' ') ? " " : "", body);
  }

  std::string fixed(Digits digits, int64_t places, Str suffix = {}) const {
    bool negative = digits.negative;
    digits.round(digits.point + places, Rounding::HalfUp);
    int64_t point = digits.isZero() ? 0 : digits.point;
    std::string text = point > 0 ? "" : "0";
    for (int64_t i = 0; i < point; ++i)
      text.append(has(',') && i > 0 && (point - i) % 3 == 0 ? locale.groupingSymbol : "") += digits.at(i);
    for (int64_t i = 0; i < places; ++i)
      text.append(i == 0 ? locale.decimalSymbol : "") += digits.at(point + i);
    return withSign(negative, text.append(suffix));
  }

  std::string real(const Box &number, bool scientific) {
    if (number.storage == Type::Number && !std::isfinite(number.value.number))
      return std::string(textOf(context, const_cast<Box *>(&number)));
    Digits digits = digitsOf(number);
    auto places = static_cast<int64_t>(precision.value_or(6));
    if (!scientific)
      return fixed(digits, places);
    digits.round(places + 1, Rounding::HalfUp);
    int64_t exponent = digits.isZero() ? 0 : std::exchange(digits.point, 1) - 1;
    return fixed(digits, places, fmt::format("e{:+03}", exponent));
  }

  std::string inRadix(const Box &number, int radix) const {
    std::string prefix = !has('#') ? "" : radix == 16 ? "0x" : "0";
    if (number.storage == Type::BigNumber)
      return zeroFilled(prefix, std::string(bigIntegerText(context, {number.value.text()}, radix)));
    int bits = number.name.ends_with("Long")    ? 64
               : number.name.ends_with("Short") ? 16
               : number.name.ends_with("Byte")  ? 8
                                                : 32;
    uint64_t value = number.value.integer & UINT64_MAX >> (64 - bits);
    return zeroFilled(prefix, radix == 16 ? fmt::format("{:x}", value) : fmt::format("{:o}", value));
  }

  std::string datePart(char letter, const Box *date) const {
    constexpr std::pair<char, Str> masks[] = {
        {'Y', "yyyy"}, {'y', "yy"},    {'m', "MM"},       {'d', "dd"},       {'e', "d"},         {'j', "DDD"},
        {'B', "MMMM"}, {'b', "MMM"},   {'A', "EEEE"},     {'a', "EEE"},      {'H', "HH"},        {'I', "hh"},
        {'k', "H"},    {'l', "h"},     {'M', "mm"},       {'S', "ss"},       {'L', "SSS"},       {'z', "Z"},
        {'Z', "z"},    {'R', "HH:mm"}, {'T', "HH:mm:ss"}, {'D', "MM/dd/yy"}, {'F', "yyyy-MM-dd"}};
    if (date &&
        (date->storage == Type::Date || date->storage == Type::Timestamp || date->storage == Type::Integer))
      for (auto [key, mask] : masks)
        if (key == letter)
          return DateFormat(mask, locale, zoneOf({}), true).toString(date->value.integer);
    refuse(fmt::format("`%t{}` is unsupported, or its argument is no Date", letter));
  }

  Context &context;
  Arena &arena;
  const Locale &locale;
  Str rest;
  const ScriptArray &arguments;
  size_t next = 0;
  size_t current = SIZE_MAX;
  Digits::Buffer buffer;

  size_t position = 0;
  Str flags;
  size_t width = 0;
  std::optional<size_t> precision;
  char conversion = 0;
};

} // namespace

static Str format(Context &context, Str locale, Str mask, const ScriptArray &arguments) {
  return Formatter(context, locale, mask, arguments).run();
}
KTRC_BUILTIN(java_format, format, Reads);

} // namespace ktrc::java
