// DecimalFormat. The object holds only its settings, and each thread keeps the compiled forms.
#include "runtime/java/math/big.h"
#include "runtime/java/recent.h"
#include "runtime/java/support.h"
#include "runtime/java/text/locales.h"
#include "runtime/number/big_number.h"
#include "runtime/number/decimal_format.h"
#include "runtime/text/wtf8.h"

#include <cmath>

namespace ktrc::java {
namespace {

/// Numbered as the recipes below have them.
enum Option : uint8_t {
  MinInteger,
  MinFraction,
  MaxFraction,
  Grouping,
  Mode,
  DecimalSymbol,
  GroupingSymbol,
  OptionCount
};

using Options = std::array<std::optional<int32_t>, OptionCount>;

std::string symbolText(int32_t unit) {
  char bytes[4];
  return {bytes, encodeCodePoint(bytes, static_cast<char32_t>(unit))};
}

struct NumberFormat final : Managed<NumberFormat> {
  Str className() const override { return "java.text.DecimalFormat"; }
  void trace(Collector &collector) override { collector.visit(mask); }

  DecimalFormat compile() const {
    NumberSymbols symbols(*locale);
    if (options[DecimalSymbol])
      symbols.decimal = symbolText(*options[DecimalSymbol]);
    if (options[GroupingSymbol])
      symbols.grouping = symbolText(*options[GroupingSymbol]);
    DecimalFormat format(mask.empty() ? "#,##0.###################" : mask, std::move(symbols));
    format.minIntegerDigits = options[MinInteger].value_or(format.minIntegerDigits);
    format.minFractionDigits = options[MinFraction].value_or(format.minFractionDigits);
    format.maxFractionDigits =
        options[MaxFraction].value_or(std::max(format.maxFractionDigits, format.minFractionDigits));
    format.minFractionDigits = std::min(format.minFractionDigits, format.maxFractionDigits);
    format.groupingSize = options[Grouping].value_or(1) ? format.groupingSize : 0;
    return format;
  }

  const DecimalFormat &compiled() const {
    struct Entry {
      std::string mask;
      const Locale *locale;
      Options options;
      DecimalFormat format;
    };
    thread_local Recent<Entry> recent;
    auto matches = [&](const Entry &entry) {
      return entry.mask == mask && entry.locale == locale && entry.options == options;
    };
    auto make = [&] {
      return Entry{std::string(mask), locale, options,
                   throwingAs("java.lang.IllegalArgumentException", [&] { return compile(); })};
    };
    return recent.find(matches, make).format;
  }

  Rounding mode() const {
    return static_cast<Rounding>(options[Mode].value_or(static_cast<int>(Rounding::HalfEven)));
  }

  template <class Number>
  Str text(Arena &arena, Number value) const {
    TextBuilder out = TextBuilder::start(arena, 32);
    compiled().format(arena, out, value);
    return out.finish(arena);
  }

  Str mask;
  const Locale *locale = nullptr;
  Options options;
};

} // namespace

static void applyMask(Context &context, NumberFormat &self, Str mask) {
  self.mask = kept(context, mask);
  std::fill_n(self.options.begin(), Mode, std::nullopt);
  self.compiled();
}
static NumberFormat &setOption(NumberFormat &self, int64_t option, std::optional<int64_t> value) noexcept {
  self.options[option] =
      value ? std::optional(static_cast<int32_t>(std::max<int64_t>(*value, 0))) : std::nullopt;
  if (option == MinFraction && self.options[MaxFraction])
    self.options[MaxFraction] = std::max(self.options[MaxFraction], self.options[MinFraction]);
  return self;
}
static NumberFormat &setSymbols(NumberFormat &self, Str locale, std::optional<int64_t> decimal,
                                std::optional<int64_t> grouping) noexcept {
  self.locale = &localeOf(locale);
  return setOption(setOption(self, DecimalSymbol, decimal), GroupingSymbol, grouping);
}
static NumberFormat &make(Context &context, Str mask, Str locale) {
  auto &made = makeObject<NumberFormat>(context);
  made.locale = &localeOf(locale);
  applyMask(context, made, mask);
  return made;
}
static int64_t localeSymbol(Str name, bool grouping) noexcept {
  size_t start = 0;
  return nextCodePoint(grouping ? localeOf(name).groupingSymbol : localeOf(name).decimalSymbol, start);
}

static Str formatLong(Context &context, const NumberFormat &self, int64_t value) {
  return self.text(context.arena, value);
}
static Str formatBig(Context &context, const NumberFormat &self, BigNumber value) {
  const DecimalFormat &format = self.compiled();
  Digits digits = big::digitsOf(context.arena, value);
  if (format.minExponentDigits == 0)
    digits.round(digits.point + format.multiplierExponent + format.maxFractionDigits, self.mode());
  return self.text(context.arena, digits);
}
static Str formatDouble(Context &context, const NumberFormat &self, double value) {
  if (self.mode() == Rounding::HalfEven || !std::isfinite(value))
    return self.text(context.arena, value);
  // Whether a value is a tie depends on all of its binary digits.
  bool minds = self.mode() == Rounding::HalfUp || self.mode() == Rounding::HalfDown;
  return formatBig(context, self, (minds ? exactly : big::ofDouble)(context.arena, value));
}
static Str formatObject(Context &context, const NumberFormat &self, ScriptObject *object) {
  const Box *number = asBox(object);
  switch (number ? number->storage : Type::Void) {
  case Type::Integer:
    return formatLong(context, self, number->value.integer);
  case Type::Number:
    return formatDouble(context, self, number->value.number);
  case Type::BigNumber:
    return formatBig(context, self, {number->value.text()});
  default:
    throwIllegalArgument("Cannot format given Object as a Number");
  }
}
static ScriptObject *parse(Context &context, const NumberFormat &self, Str text) {
  const DecimalFormat &format = self.compiled();
  std::optional<ParsedNumber> parsed = format.parse(text, context.arena.allocate(text.size()));
  if (!parsed)
    throwJava("java.text.ParseException", fmt::format("Unparseable number: \"{}\"", text));
  double value = format.toDouble(*parsed);
  if (value == std::trunc(value) && std::fabs(value) < 0x1p63 && !(value == 0 && std::signbit(value)))
    return box(context, Value::ofInteger(format.toInteger(*parsed)), Type::Integer, "java.lang.Long");
  return box(context, Value::ofNumber(value), Type::Number, "java.lang.Double");
}
KTRC_BUILTIN(java_decimals, make, Reads);
KTRC_BUILTIN(java_decimals_apply, applyMask, Mutates);
KTRC_BUILTIN(java_decimals_set, setOption, Mutates);
KTRC_BUILTIN(java_decimals_set_symbols, setSymbols, Mutates);
KTRC_BUILTIN(java_decimals_long, formatLong, Reads);
KTRC_BUILTIN(java_decimals_double, formatDouble, Reads);
KTRC_BUILTIN(java_decimals_object, formatObject, Reads);
KTRC_BUILTIN(java_decimals_parse, parse, Reads);
KTRC_BUILTIN(java_locale_symbol, localeSymbol, PerRun);

KTRC_JAVA_CLASS(NumberFormat, "java.text.NumberFormat", Object, R"(
  static NumberFormat getInstance() = java.decimals(java.locale_number_mask(''), '')
  static NumberFormat getInstance(Locale) = java.decimals(java.locale_number_mask($0), $0)
  static NumberFormat getNumberInstance() = java.decimals(java.locale_number_mask(''), '')
  static NumberFormat getNumberInstance(Locale) = java.decimals(java.locale_number_mask($0), $0)
  static NumberFormat getCurrencyInstance() = java.decimals(java.locale_mask('', 9), '')
  static NumberFormat getCurrencyInstance(Locale) = java.decimals(java.locale_mask($0, 9), $0)
  static NumberFormat getPercentInstance() = java.decimals(java.locale_mask('', 10), '')
  static NumberFormat getPercentInstance(Locale) = java.decimals(java.locale_mask($0, 10), $0)
  String format(long) = java.decimals_long($0, $1)
  String format(double) = java.decimals_double($0, $1)
  String format(Object) = java.decimals_object($0, $1)
  Number parse(String) = java.decimals_parse($0, $1)
  void setMinimumIntegerDigits(int) = java.decimals_set($0, 0, $1)
  void setMinimumFractionDigits(int) = java.decimals_set($0, 1, $1)
  void setMaximumFractionDigits(int) = java.decimals_set($0, 2, $1)
  void setGroupingUsed(boolean) = java.decimals_set($0, 3, value.select($1, 1, 0))
  void setRoundingMode(RoundingMode) = java.decimals_set($0, 4, $1)
  void applyPattern(String) = java.decimals_apply($0, $1)
)");
KTRC_JAVA_CLASS(DecimalFormat, "java.text.DecimalFormat : NumberFormat", Object, R"(
  new() = java.decimals(java.locale_number_mask(''), '')
  new(String) = java.decimals($0, '')
  new(String, DecimalFormatSymbols) = java.decimals_set_symbols(java.decimals($0, ''), struct.get:String($1, 0), struct.get:Integer($1, 1), struct.get:Integer($1, 2))
  void setDecimalFormatSymbols(DecimalFormatSymbols) = java.decimals_set_symbols($0, struct.get:String($1, 0), struct.get:Integer($1, 1), struct.get:Integer($1, 2))
)");
KTRC_JAVA_CLASS(DecimalFormatSymbols, "java.text.DecimalFormatSymbols", Object, R"(
  new() = struct.new($class, 's--', '', null:Integer, null:Integer)
  new(Locale) = struct.new($class, 's--', $0, null:Integer, null:Integer)
  static Self getInstance() = struct.new($class, 's--', '', null:Integer, null:Integer)
  static Self getInstance(Locale) = struct.new($class, 's--', $0, null:Integer, null:Integer)
  void setDecimalSeparator(char) = struct.set($0, 1, $1)
  void setGroupingSeparator(char) = struct.set($0, 2, $1)
  char getDecimalSeparator() = value.or_else(struct.get:Integer($0, 1), java.locale_symbol(struct.get:String($0, 0), false))
  char getGroupingSeparator() = value.or_else(struct.get:Integer($0, 2), java.locale_symbol(struct.get:String($0, 0), true))
)");

} // namespace ktrc::java
