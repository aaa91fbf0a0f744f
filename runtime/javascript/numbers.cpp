#include "runtime/javascript/numbers.h"

#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/javascript/errors.h"
#include "runtime/number/java_number.h"
#include "runtime/text/trim.h"

#include <double-conversion/double-to-string.h>

#include <charconv>
#include <random>

namespace ktrc::javascript {

using Printer = double_conversion::DoubleToStringConverter;

template <class Print>
static Str printed(Arena &arena, Print print) {
  constexpr int room = 192;
  char *start = arena.allocate(room);
  double_conversion::StringBuilder out(start, room);
  print(Printer::EcmaScriptConverter(), &out);
  size_t size = out.position();
  out.Finalize();
  arena.shrink(start, room, size);
  return {start, size};
}

Str numberText(Arena &arena, double number) noexcept {
  if (isWhole(number))
    return javaIntegerText(arena, static_cast<int64_t>(number));
  return printed(arena, [&](const Printer &printer, auto *out) { printer.ToShortest(number, out); });
}

void appendNumber(Arena &arena, TextBuilder &out, double number) {
  constexpr int room = 32;
  double_conversion::StringBuilder digits(out.reserve(arena, room), room);
  Printer::EcmaScriptConverter().ToShortest(number, &digits);
  out.size += digits.position();
}

static int checkedDigits(int64_t digits, int least) {
  if (digits < least || digits > 60)
    throwScriptError("RangeError", fmt::format("Precision {} out of range.", digits));
  return static_cast<int>(digits);
}
static Str toFixed(Context &context, double number, int64_t digits) {
  if (!(std::fabs(number) < 1e21))
    return numberText(context.arena, number);
  return printed(context.arena, [&](const Printer &printer, auto *out) {
    printer.ToFixed(number, checkedDigits(digits, 0), out);
  });
}
static Str toPrecision(Context &context, double number, int64_t digits) {
  return printed(context.arena, [&](const Printer &printer, auto *out) {
    printer.ToPrecision(number, checkedDigits(digits, 1), out);
  });
}
/// As many digits as needed for -1.
static Str toExponential(Context &context, double number, int64_t digits) {
  return printed(context.arena, [&](const Printer &printer, auto *out) {
    printer.ToExponential(number, checkedDigits(digits, -1), out);
  });
}

static Str radixText(Context &context, double number, int64_t radix) {
  if (radix < 2 || radix > 36)
    throwScriptError("InternalError", fmt::format("illegal radix {}.", radix));
  if (radix == 10 || !std::isfinite(number))
    return numberText(context.arena, number);
  constexpr Str alphabet = "0123456789abcdefghijklmnopqrstuvwxyz";
  auto base = static_cast<long double>(radix);
  long double size = std::fabs(number), whole = std::floor(size), fraction = size - whole;
  std::string text;
  do {
    long double digit = std::fmod(whole, base);
    text.insert(text.begin(), alphabet[static_cast<size_t>(digit)]);
    whole = (whole - digit) / base;
  } while (whole >= 1);
  if (fraction > 0)
    text += '.';
  // Digits go on until they tell the number from its neighbour.
  for (long double slack = (std::nextafter(std::fabs(number), INFINITY) - size) / 2; fraction > slack;
       slack *= base) {
    fraction *= base;
    auto digit = static_cast<size_t>(fraction);
    fraction -= digit;
    bool roundsUp = 1 - fraction < slack * base && fraction > 0.5 && digit + 1 < static_cast<size_t>(radix);
    text += alphabet[digit + roundsUp];
    if (roundsUp)
      break;
  }
  return context.arena.copy(number < 0 ? "-" + text : text);
}
KTRC_BUILTIN(js_to_fixed, toFixed, Pure);
KTRC_BUILTIN(js_to_precision, toPrecision, Pure);
KTRC_BUILTIN(js_to_exponential, toExponential, Pure);
KTRC_BUILTIN(js_radix_text, radixText, Pure);

Str trimSpace(Str text) noexcept {
  auto isSpace = [](char32_t c) {
    return (isJavaWhitespace(c) && (c < 0x1C || c > 0x1F)) || c == 0xA0 || c == 0x2007 || c == 0x202F ||
           c == 0xFEFF;
  };
  for (size_t at = 0; !text.empty() && isSpace(nextCodePoint(text, at)); at = 0)
    text.remove_prefix(at);
  for (size_t at = text.size(); at > 0 && isSpace(previousCodePoint(text, at));)
    text = text.substr(0, at);
  return text;
}

static double takeSign(Str &text) {
  double sign = text.starts_with('-') ? -1 : 1;
  text.remove_prefix(text.starts_with('-') || text.starts_with('+'));
  return sign;
}

static bool takeHexPrefix(Str &text) {
  bool isHex = text.starts_with("0x") || text.starts_with("0X");
  text.remove_prefix(isHex ? 2 : 0);
  return isHex;
}

/// These drop what they read from the text, and give NaN if that is nothing.
static double takeDecimal(Str &text) {
  if (text.starts_with("Infinity"))
    return text.remove_prefix(8), INFINITY;
  double number = NAN;
  if (text.empty() || (!isAsciiDigit(text[0]) && text[0] != '.'))
    return number;
  auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
  if (problem == std::errc::result_out_of_range)
    number = std::strtod(std::string(text.begin(), end).c_str(), nullptr);
  text = {end, text.end()};
  return number;
}
static double takeDigits(Str &text, int64_t radix) {
  double number = 0;
  size_t count = 0;
  for (; count < text.size(); ++count) {
    char c = asciiLower(text[count]);
    int digit = isAsciiDigit(c) ? c - '0' : c >= 'a' ? c - 'a' + 10 : 36;
    if (digit >= radix)
      break;
    number = number * static_cast<double>(radix) + digit;
  }
  if (Str digits = text.substr(0, count); radix == 10 && number >= 0x1p53)
    number = takeDecimal(digits);
  text.remove_prefix(count);
  return count ? number : NAN;
}

double textNumber(Str text) noexcept {
  text = trimSpace(text);
  if (text.empty())
    return 0;
  double sign = takeSign(text);
  double number = takeHexPrefix(text) ? takeDigits(text, 16) : takeDecimal(text);
  return text.empty() ? sign * number : NAN;
}
static double parseFloat(Str text) noexcept {
  text = trimSpace(text);
  double sign = takeSign(text);
  return sign * takeDecimal(text);
}
/// With no radix, a leading zero means octal.
static double parseInt(Str text, int64_t radix) noexcept {
  text = trimSpace(text);
  double sign = takeSign(text);
  if ((radix == 0 || radix == 16) && takeHexPrefix(text))
    radix = 16;
  if (radix == 0 && text.size() > 1 && text[0] == '0' && isAsciiDigit(text[1]))
    radix = 8, text.remove_prefix(1);
  return radix < 0 || radix == 1 || radix > 36 ? NAN : sign * takeDigits(text, radix ? radix : 10);
}
static Str textOfNumber(Context &context, double number) noexcept {
  return numberText(context.arena, number);
}
KTRC_BUILTIN(js_number_text, textOfNumber, Pure);
KTRC_BUILTIN(js_text_number, textNumber, Pure);
KTRC_BUILTIN(js_parse_float, parseFloat, Pure);
KTRC_BUILTIN(js_parse_int, parseInt, Pure);
KTRC_BUILTIN(js_trim, trimSpace, Pure);

int32_t hugeToInt32(double number) noexcept {
  return std::isfinite(number) ? static_cast<int32_t>(static_cast<int64_t>(std::fmod(number, 0x1p32))) : 0;
}

/// Long.parseLong
static std::optional<int64_t> wholeNumberIn(Str text) {
  text.remove_prefix(text.starts_with('+') && !text.starts_with("+-"));
  int64_t number;
  auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
  return problem == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}
static void refuseResult(Str text, Str field, Str type) {
  fail("the script's result `{}` is `{}`, which cannot become a value of type {}", field, text, type);
}
static int64_t resultInteger(Str text, Str field) {
  std::optional<int64_t> number = wholeNumberIn(text);
  if (!number)
    refuseResult(text, field, "Integer");
  return *number;
}
static double resultNumber(Str text, Str field) {
  double number = textNumber(text);
  if (trimSpace(text).empty() || (std::isnan(number) && text != "NaN"))
    refuseResult(text, field, "Number or Date");
  return number;
}
static double longOrZero(Str text) noexcept {
  return static_cast<double>(wholeNumberIn(trimLeft(text)).value_or(0));
}
static double roundHalfEven(double number, int64_t places) {
  return roundDecimal(number, static_cast<int32_t>(places), Rounding::HalfEven);
}
KTRC_BUILTIN(js_refuse_result, refuseResult, Mutates);
KTRC_BUILTIN(js_result_integer, resultInteger, Pure);
KTRC_BUILTIN(js_result_number, resultNumber, Pure);
KTRC_BUILTIN(js_long_or_zero, longOrZero, Pure);
KTRC_BUILTIN(js_round_half_even, roundHalfEven, Pure);

template <double function(double)>
static double unary(double x) noexcept {
  return function(x);
}
static double arcTangent(double y, double x) noexcept { return std::atan2(y, x); }
static double power(double x, double y) noexcept {
  return std::isnan(y) || (std::fabs(x) == 1 && std::isinf(y)) ? NAN : std::pow(x, y);
}
static double randomFraction() noexcept {
  thread_local std::mt19937_64 generator(std::random_device{}());
  return static_cast<double>(generator() >> 11) * 0x1p-53;
}
KTRC_BUILTIN(js_exp, unary<::exp>, Pure);
KTRC_BUILTIN(js_log, unary<::log>, Pure);
KTRC_BUILTIN(js_sin, unary<::sin>, Pure);
KTRC_BUILTIN(js_cos, unary<::cos>, Pure);
KTRC_BUILTIN(js_tan, unary<::tan>, Pure);
KTRC_BUILTIN(js_asin, unary<::asin>, Pure);
KTRC_BUILTIN(js_acos, unary<::acos>, Pure);
KTRC_BUILTIN(js_atan, unary<::atan>, Pure);
KTRC_BUILTIN(js_atan2, arcTangent, Pure);
KTRC_BUILTIN(js_pow, power, Pure);
KTRC_BUILTIN(js_random, randomFraction, Reads);

} // namespace ktrc::javascript
