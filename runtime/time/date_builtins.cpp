// The built-ins on dates that need a Calendar, a mask or the environment.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/time/calendar.h"
#include "runtime/time/date_format.h"

namespace ktrc {

static const TimeZone &zoneNamed(Str id) { return TimeZone::named(id); }
KTRC_BUILTIN(date_zone, zoneNamed, PerRun);

/// A field's own zone decides its hour, unless the older behaviour is asked for.
static const TimeZone &zoneForHours(Str id) {
  std::string old = environment.properties.get("KETTLE_COMPATIBILITY_CALCULATION_TIMEZONE_DECOMPOSITION");
  return TimeZone::named(equalsIgnoringAsciiCase(old, "true") ? Str() : id);
}
KTRC_BUILTIN(date_zone_for_hours, zoneForHours, PerRun);

static Date now() noexcept { return {currentMillis()}; }
KTRC_BUILTIN(date_now, now, Reads);

static const Locale &defaultLocale() {
  static const Locale &locale = Locale::byDefault();
  return locale;
}

static Calendar isoCalendar(const TimeZone &zone, Date date) {
  Calendar calendar(zone, defaultLocale(), date.millis);
  calendar.firstDayOfWeek = 2;
  calendar.minimalDaysInFirstWeek = 4;
  return calendar;
}

static int64_t week(const TimeZone &zone, Date date) noexcept {
  return Calendar(zone, defaultLocale(), date.millis).get(Calendar::WeekOfYear);
}
static int64_t isoWeek(const TimeZone &zone, Date date) noexcept {
  return isoCalendar(zone, date).get(Calendar::WeekOfYear);
}
static int64_t isoYear(const TimeZone &zone, Date date) noexcept {
  return isoCalendar(zone, date).weekYear();
}
KTRC_BUILTIN(date_week, week, PerRun);
KTRC_BUILTIN(date_iso_week, isoWeek, PerRun);
KTRC_BUILTIN(date_iso_year, isoYear, PerRun);

static Date addMonths(const TimeZone &zone, std::optional<Date> date, std::optional<int64_t> months) {
  if (!date || !months)
    fail("Unable to add months with a null value");
  Calendar calendar(zone, defaultLocale(), date->millis);
  calendar.add(Calendar::Month, static_cast<int32_t>(*months));
  return {calendar.millis()};
}
KTRC_BUILTIN(date_add_months, addMonths, PerRun);

/// Counts Mondays to Fridays in steps of a day from the earlier date, while the later one is not passed.
static int64_t workingDays(const TimeZone &zone, Date end, Date start) noexcept {
  if (start.millis > end.millis)
    return -workingDays(zone, start, end);
  int64_t count = 0;
  for (int64_t at = start.millis; at <= end.millis; at = addOnClock(at, millisPerDay, zone))
    count += weekdayOf(floorDivide(zone.toWall(at), millisPerDay)) % 7 > 1;
  return count;
}
KTRC_BUILTIN(date_working_days, workingDays, PerRun);

static Date addTime(Date date, std::optional<Str> time, std::optional<Str> mask) {
  if (!time || time->empty())
    return date;
  // The mask comes with the row, but is nearly always the same.
  thread_local std::optional<DateFormat> format;
  if (Str wanted = mask && !mask->empty() ? *mask : "HH:mm:ss"; !format || format->mask() != wanted)
    format.emplace(wanted, defaultLocale(), TimeZone::utc(), false);
  std::optional<int64_t> millis = format->parse(*time);
  if (!millis)
    fail("Invalid time value {}: \"{}\".", format->mask(), *time);
  return {date.millis + static_cast<int32_t>(*millis)};
}
KTRC_BUILTIN(date_add_time, addTime, PerRun);

static Timestamp literalTimestamp(Str text, Str subject) {
  std::optional<Timestamp> value = parseJavaTimestamp(text);
  if (!value)
    fail("{} must be a timestamp such as 2024-02-29 13:05:09.5, but is [{}]", subject, text);
  return *value;
}
KTRC_BUILTIN(setting_timestamp, literalTimestamp, PerRun);

/// The first moment of the period that lies `shift` periods from the date's. Weeks are those of the locale.
static Date periodStart(Date date, Str unit, int64_t shift, Str locale) {
  const TimeZone &zone = TimeZone::byDefault();
  int64_t day = floorDivide(zone.toWall(date.millis), millisPerDay);
  if (unit == "day") {
    day += shift;
  } else if (unit == "week") {
    day += 7 * shift - floorModulo(weekdayOf(day) - Locale::named(locale).firstDayOfWeek, 7);
  } else {
    int64_t length = unit == "month" ? 1 : unit == "quarter" ? 3 : 12;
    CivilDate today = dateOf(day);
    int64_t months = ((12 * today.year + today.month - 1) / length + shift) * length;
    day = daysOf({static_cast<int32_t>(months / 12), static_cast<int32_t>(months % 12) + 1, 1});
  }
  return {zone.fromWall(day * millisPerDay)};
}
KTRC_BUILTIN(date_period_start, periodStart, PerRun);

} // namespace ktrc
