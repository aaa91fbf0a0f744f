// Those of Kettle's functions that scripts call for each row and that gain from constant arguments.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/javascript/kettle/dates.h"
#include "runtime/javascript/kettle/masks.h"
#include "runtime/number/java_number.h"
#include "runtime/text/wtf8.h"

namespace ktrc::javascript {

KTRC_BUILTIN(kettle_format_date, formatDate, PerRun);
KTRC_BUILTIN(kettle_parse_date, parseDate, PerRun);
KTRC_BUILTIN(kettle_format_number, formatNumber, PerRun);

static Date dateAdd(Date date, Str unit, double number) noexcept {
  const TimeZone &zone = TimeZone::byDefault();
  int64_t amount = truncateToInt(number);
  switch (unitCode(unit)) {
  case unitCode("y"):
    return addToField(date, Calendar::Year, amount);
  case unitCode("m"):
    return addToField(date, Calendar::Month, amount);
  case unitCode("w"):
    return {addOnClock(date.millis, 7 * amount * millisPerDay, zone)};
  case unitCode("d"):
    return {addOnClock(date.millis, amount * millisPerDay, zone)};
  case unitCode("wd"):
    return addWorkingDays(date, amount);
  case unitCode("hh"):
    return {date.millis + amount * millisPerHour};
  case unitCode("mi"):
    return {date.millis + amount * millisPerMinute};
  case unitCode("ss"):
    return {date.millis + amount * millisPerSecond};
  default:
    return date;
  }
}
KTRC_BUILTIN(kettle_date_add, dateAdd, PerRun);

static int64_t dateDiff(Date start, Date end, Str unit) noexcept {
  const TimeZone &zone = TimeZone::byDefault();
  auto onClock = [&] { return zone.toWall(end.millis) - zone.toWall(start.millis); };
  switch (unitCode(unit)) {
  case unitCode("y"):
    return yearOf(end) - yearOf(start);
  case unitCode("m"):
    return 12 * (yearOf(end) - yearOf(start)) + monthOf(end) - monthOf(start);
  case unitCode("w"):
    return onClock() / millisPerDay / 7;
  case unitCode("wd"):
    return workingDaysBetween(start, end);
  case unitCode("hh"):
    return onClock() / millisPerHour;
  case unitCode("mi"):
    return onClock() / millisPerMinute;
  case unitCode("ss"):
    return onClock() / millisPerSecond;
  default:
    return onClock() / millisPerDay;
  }
}
KTRC_BUILTIN(kettle_date_diff, dateDiff, PerRun);

static int64_t quarterOf(Date date) noexcept { return monthOf(date) / 3 + 1; }
KTRC_BUILTIN(kettle_year, yearOf, PerRun);
KTRC_BUILTIN(kettle_month, monthOf, PerRun);
KTRC_BUILTIN(kettle_quarter, quarterOf, PerRun);

static Str substrOfLength(Context &context, Str text, double start, double length) {
  int64_t from = static_cast<int32_t>(roundToLong(start));
  int64_t count = std::max(static_cast<int32_t>(roundToLong(length)), 0);
  bool isPlain = isAscii(text);
  if (from < 0 || static_cast<size_t>(from) > (isPlain ? text.size() : utf16Length(text)))
    fail("substr: position {} lies outside `{}`", from, text);
  return isPlain ? text.substr(from, count) : utf16Substring(context.arena, text, from, from + count);
}
static Str substr(Context &context, Str text, double start) {
  return substrOfLength(context, text, start, INT32_MAX);
}
KTRC_BUILTIN(kettle_substr, substr, Pure);
KTRC_BUILTIN(kettle_substr_of_length, substrOfLength, Pure);

static bool isNumber(double value) noexcept { return !std::isnan(value); }
static bool isEmpty(std::optional<Str> text) noexcept { return !text || text->empty(); }
KTRC_BUILTIN(kettle_is_num, isNumber, Pure);
KTRC_BUILTIN(kettle_is_empty, isEmpty, Pure);

} // namespace ktrc::javascript
