#include "runtime/convert/date_converter.h"

#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"

namespace ktrc {

DateConverter::DateConverter(const Attr &description)
    : field(description),
      format(maskOrDefault(description, typeOfFormat(description)),
             Locale::named(description["locale"].text()), TimeZone::named(description["zone"].text()),
             description["lenientDate"].flag()) {}

void DateConverter::refuse(Str text) const {
  field.refuse(text, fmt::format("is no date under the mask `{}`", format.mask()));
}

std::optional<Date> DateConverter::readDate(Str text) const {
  text = field.trimmed(text);
  if (text.empty())
    return std::nullopt;
  if (std::optional<int64_t> millis = format.parse(text))
    return Date{*millis};
  refuse(text);
}

std::optional<Timestamp> DateConverter::readTimestamp(Str text) const {
  text = field.trimmed(text);
  if (text.empty())
    return std::nullopt;
  std::optional<Timestamp> value = parseJavaTimestamp(text);
  if (!value && !(value = format.parseTimestamp(text)))
    refuse(text);
  return value;
}

static const DateConverter &makeDateConverter(Context &context, const Attr &description) {
  return context.arena.make<DateConverter>(description);
}
static std::optional<Timestamp> parseTimestamp(const DateConverter &converter, Str text) {
  return converter.readTimestamp(text);
}
KTRC_BUILTIN(convert_date_converter, makeDateConverter, PerRun);
KTRC_BUILTIN(convert_parse_timestamp, parseTimestamp, PerRun);

static Str dateText(Context &context, Date value) noexcept {
  return context.arena.copy(javaDateText(value.millis));
}
static Str timestampText(Context &context, Timestamp value) noexcept {
  return context.arena.copy(javaTimestampText(value));
}
KTRC_BUILTIN(convert_date_java_text, dateText, PerRun);
KTRC_BUILTIN(convert_timestamp_java_text, timestampText, PerRun);

static constexpr int64_t nanosPerMilli = 1'000'000;

/// By default a Timestamp gives milliseconds, but is made from nanoseconds.
static bool usesTimestampUnit(Str unit) noexcept {
  return equalsIgnoringAsciiCase(environment.properties.get("KETTLE_TIMESTAMP_NUMBER_CONVERSION_MODE"), unit);
}
static int64_t timestampToInteger(Timestamp value, bool inNanos) noexcept {
  return inNanos ? value.millis * nanosPerMilli + value.nanos : value.millis;
}
static Timestamp integerToTimestamp(int64_t value, bool inMillis) noexcept {
  if (inMillis)
    return {value, 0};
  return {floorDivide(value, nanosPerMilli), static_cast<uint32_t>(floorModulo(value, nanosPerMilli))};
}
KTRC_BUILTIN(convert_uses_timestamp_unit, usesTimestampUnit, PerRun);
KTRC_BUILTIN(convert_timestamp_to_integer, timestampToInteger, Pure);
KTRC_BUILTIN(convert_integer_to_timestamp, integerToTimestamp, Pure);

} // namespace ktrc
