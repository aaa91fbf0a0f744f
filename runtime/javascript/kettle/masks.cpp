// date2str, str2date, num2str and str2num: their masks, and the calls whose mask is no constant.
//
// The options of each are a mask, a language and, for dates, a zone. Any of them may be left off the end.
#include "runtime/javascript/kettle/masks.h"
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/java/recent.h"
#include "runtime/java/text/locales.h"
#include "runtime/text/trim.h"

#include <memory>

namespace ktrc::javascript {

using Options = std::span<const Value>;

static const Locale &localeOf(Options options) {
  if (options.size() < 2)
    return Locale::byDefault();
  if (utf16Length(options[1].text()) != 2)
    fail("the language `{}` is not two letters long", options[1].text());
  return Locale::named(asciiLower(options[1].text()));
}

static std::string shortDateMask() {
  constexpr int64_t shortStyle = 3;
  Context context;
  return std::string(java::dateMask(context, {}, shortStyle, shortStyle));
}

static std::unique_ptr<DateFormat> makeDateFormat(Options options) {
  const Locale &locale = localeOf(options);
  const TimeZone *zone = options.size() < 3 ? &TimeZone::byDefault() : TimeZone::find(options[2].text());
  return std::make_unique<DateFormat>(options.empty() ? Str(shortDateMask()) : options[0].text(), locale,
                                      zone ? *zone : TimeZone::named("GMT"), true);
}

static Attr describeNumbers(const std::string &mask, const Locale &locale) {
  return Attr::dict({{"type", typeName(Type::Number)},
                     {"mask", mask},
                     {"decimal", locale.decimalSymbol},
                     {"grouping", locale.groupingSymbol},
                     {"currency", locale.currencySymbol}});
}

NumberMask::NumberMask(std::string text, const Locale &locale)
    : text(std::move(text)), reader(this->text, NumberSymbols(locale)),
      writer(describeNumbers(this->text, locale), -1) {}

static std::unique_ptr<NumberMask> makeNumberMask(Options options) {
  const Locale &locale = localeOf(options);
  std::string mask(options.empty() ? locale.numberPattern : options[0].text());
  // Java's empty mask groups, and drops no digit.
  auto made = std::make_unique<NumberMask>(mask.empty() ? "#,###." + std::string(340, '#') : mask, locale);
  made->skipsBlanks = options.empty();
  return made;
}

template <class T>
static const T &recent(Options options, std::unique_ptr<T> (*make)(Options)) {
  thread_local java::Recent<std::pair<std::string, std::unique_ptr<T>>> masks;
  thread_local std::string key;
  key.clear();
  for (const Value &option : options)
    key.append(option.text()).push_back('\xFF');
  return *masks
              .find([&](const auto &known) { return known.first == key; },
                    [&] { return std::pair(key, make(options)); })
              .second;
}

template <class T, std::unique_ptr<T> (*make)(Options)>
static const T *prepare(Context &context, Options options) noexcept {
  try {
    return context.arena.make<std::unique_ptr<T>>(make(options)).get();
  } catch (const Error &) {
    return nullptr;
  }
}
KTRC_BUILTIN(kettle_date_mask, (prepare<DateFormat, makeDateFormat>), PerRun);
KTRC_BUILTIN(kettle_number_mask, (prepare<NumberMask, makeNumberMask>), PerRun);

static Str dateToText(Context &context, Date date, Options options) {
  return formatDate(context, recent(options, makeDateFormat), date);
}
static Date textToDate(Str text, Options options) { return parseDate(recent(options, makeDateFormat), text); }
static Str numberToText(Context &context, double number, Options options) {
  return formatNumber(context, recent(options, makeNumberMask), number);
}
KTRC_BUILTIN(kettle_date2str, dateToText, PerRun);
KTRC_BUILTIN(kettle_str2date, textToDate, PerRun);
KTRC_BUILTIN(kettle_num2str, numberToText, PerRun);

static std::optional<double> parseNumber(Context &context, const NumberMask &mask, Str text) {
  if (text == "null" && !mask.skipsBlanks)
    return std::nullopt;
  Str digits = mask.skipsBlanks ? trimLeft(text) : text;
  char *room = context.arena.allocate(digits.size());
  std::optional<ParsedNumber> number = mask.reader.parse(digits, room);
  if (!number)
    fail("str2num: `{}` is no number under the mask `{}`", text, mask.text);
  double value = mask.reader.toDouble(*number);
  context.arena.shrink(room, digits.size(), 0);
  return value;
}
static std::optional<double> textToNumber(Context &context, Str text, Options options) {
  return parseNumber(context, recent(options, makeNumberMask), text);
}
KTRC_BUILTIN(kettle_parse_number, parseNumber, PerRun);
KTRC_BUILTIN(kettle_str2num, textToNumber, PerRun);

} // namespace ktrc::javascript
