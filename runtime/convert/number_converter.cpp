#include "runtime/convert/number_converter.h"

#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/locale/locale.h"
#include "runtime/text/wtf8.h"

#include <algorithm>
#include <charconv>

namespace ktrc {

/// A symbol that no step has touched is the system's, and one that a step cleared is the default locale's.
static void chooseSymbol(std::string &symbol, const Attr &setting, std::string_view ofSystem) {
  if (!setting.isSet()) {
    symbol = ofSystem;
  } else if (!setting.text().empty()) {
    size_t end = 0;
    nextCodePoint(setting.text(), end);
    symbol = setting.text().substr(0, end);
  }
}

static NumberSymbols symbolsOf(const Attr &description) {
  NumberSymbols symbols(Locale::byDefault());
  const Locale &system = Locale::named(environment.systemLocale);
  chooseSymbol(symbols.decimal, description["decimal"], system.decimalSymbol);
  chooseSymbol(symbols.grouping, description["grouping"], system.groupingSymbol);
  if (const std::string &currency = description["currency"].text(); !currency.empty())
    symbols.currency = currency;
  return symbols;
}

static Type defaultMaskType(const Attr &description) {
  return typeNamed(description["defaultMaskOf"].text()).value_or(Type::Void);
}

/// Text with no mask is read by the locale's, which allows grouping.
static std::string readingMask(const Attr &description) {
  std::string mask = maskOrDefault(description, defaultMaskType(description));
  return mask.empty() ? std::string(Locale::byDefault().numberPattern) : mask;
}

/// A length but no mask fills the number with zeros, after a blank or a minus.
static std::string writingMask(const Attr &description, int64_t length) {
  Type type = typeOfFormat(description);
  if (std::string mask = maskOrDefault(description, defaultMaskType(description)); !mask.empty())
    return mask;
  if (length < 1)
    return maskOrDefault(description, type);
  std::string digits(length, '0');
  if (int64_t precision = description["precision"].integer(-1); type != Type::Integer && precision < 0)
    digits += ".00";
  else if (type != Type::Integer)
    digits.insert(std::max<int64_t>(length - precision, 0), 1, precision <= length ? '.' : '0');
  return " " + digits + ";-" + digits;
}

static bool hasSimpleDecimalSymbol(const DecimalFormat &format) {
  return format.symbols.decimal == "." || format.symbols.decimal == ",";
}

NumberReader::NumberReader(const Attr &description)
    : field(description), mask(readingMask(description)), format(mask, symbolsOf(description)),
      isLenient(description["lenientNumber"].isSet()
                    ? description["lenientNumber"].flag()
                    : environment.properties.isOn("KETTLE_LENIENT_STRING_TO_NUMBER_CONVERSION")) {
  if (format.isBare() && hasSimpleDecimalSymbol(format)) {
    fastSize = 8;
    decimalSymbol = format.symbols.decimal.front();
  }
}

std::optional<ParsedNumber> NumberReader::tryParse(Arena &arena, Str text) const {
  std::optional<ParsedNumber> number = format.parse(text, arena.allocate(text.size()));
  if (!number || (number->size < text.size() && !isLenient))
    return std::nullopt;
  if (int64_t group = number->lastGroupSize.value_or(3);
      group != 3 && group != format.groupingSize && !environment.tolerateMisplacedGrouping) {
    field.refuse(text,
                 fmt::format("has the grouping symbol `{}` in the wrong place; set the field's decimal and "
                             "grouping symbols to match the data, or pass --tolerate=misplaced-grouping "
                             "to skip the symbol as Kettle does",
                             format.symbols.grouping));
  }
  return number;
}

std::optional<ParsedNumber> NumberReader::parse(Arena &arena, Str text) const {
  text = field.trimmed(text);
  if (text.empty())
    return std::nullopt;
  std::optional<ParsedNumber> number = tryParse(arena, text);
  if (!number)
    refuse(text);
  return number;
}

void NumberReader::refuse(Str text) const {
  field.refuse(text, fmt::format("is no number under the mask `{}` with the decimal symbol `{}`", mask,
                                 format.symbols.decimal));
}

/// Reads plain digits that are too long for the inlined code. The last digit rules out `inf` and `nan`.
template <class T, class... Syntax>
static std::optional<T> readPlain(Str text, Syntax... syntax) {
  T value;
  auto [end, problem] = std::from_chars(text.begin(), text.end(), value, syntax...);
  return problem == std::errc() && end == text.end() && isAsciiDigit(text.back()) ? std::optional(value)
                                                                                  : std::nullopt;
}

std::optional<int64_t> NumberReader::readInteger(Arena &arena, Str text) const {
  if (fastSize && text.size() > fastSize)
    if (std::optional<int64_t> plain = readPlain<int64_t>(text))
      return plain;
  std::optional<ParsedNumber> number = parse(arena, text);
  return number ? std::optional(format.toInteger(*number)) : std::nullopt;
}

std::optional<double> NumberReader::readNumber(Arena &arena, Str text) const {
  if (decimalSymbol == '.' && text.size() > fastSize)
    if (std::optional<double> plain = readPlain<double>(text, std::chars_format::fixed))
      return plain;
  std::optional<ParsedNumber> number = parse(arena, text);
  return number ? std::optional(format.toDouble(*number)) : std::nullopt;
}

NumberWriter::NumberWriter(const Attr &description, int64_t length)
    : format(writingMask(description, length), symbolsOf(description)) {
  if (description["allFractionDigits"].flag()) {
    format.maxFractionDigits = 50;
    format.minFractionDigits = std::min(format.minFractionDigits, format.maxFractionDigits);
  }
  constexpr int64_t fastFractionDigits = 4;
  if (!format.isBare() || !hasSimpleDecimalSymbol(format) || format.minExponentDigits ||
      format.minIntegerDigits > 1 || format.minFractionDigits > fastFractionDigits ||
      (format.alwaysShowsDecimal && format.minFractionDigits == 0))
    return;

  needsExactValue = format.maxFractionDigits > fastFractionDigits;
  minFractionDigits = static_cast<uint32_t>(format.minFractionDigits);
  fractionDigits = needsExactValue ? std::max(minFractionDigits, 2U) : format.maxFractionDigits;
  droppableZeros = 8 - fractionDigits - (format.minIntegerDigits == 1 || fractionDigits == 0);
  scale = powersOfTen[fractionDigits];
  decimalSymbol = format.symbols.decimal.front();
  // Under a mask with grouping, only numbers with a single group are plain.
  int64_t integerDigits = format.groupingSize ? std::min<int64_t>(format.groupingSize, 8) : 8;
  numberLimit = powersOfTen[std::min<int64_t>(integerDigits + fractionDigits, 8)];
  if (minFractionDigits == 0)
    integerLimit = static_cast<uint64_t>(powersOfTen[integerDigits]);
}

TextBuilder NumberWriter::append(Arena &arena, TextBuilder out, int64_t value) const {
  if (integerLimit && !format.groupingSize) {
    Digits::Buffer text;
    out.append(arena, {text.data(), std::to_chars(text.begin(), text.end(), value).ptr});
    return out;
  }
  format.format(arena, out, value);
  return out;
}

TextBuilder NumberWriter::append(Arena &arena, TextBuilder out, double value) const {
  format.format(arena, out, value);
  return out;
}

static const NumberReader &makeNumberReader(Context &context, const Attr &description) {
  return context.arena.make<NumberReader>(description);
}
static const NumberWriter &makeNumberWriter(Context &context, const Attr &description, int64_t length) {
  return context.arena.make<NumberWriter>(description, length);
}
KTRC_BUILTIN(convert_number_reader, makeNumberReader, PerRun);
KTRC_BUILTIN(convert_number_writer, makeNumberWriter, PerRun);

} // namespace ktrc
