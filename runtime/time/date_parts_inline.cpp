// The parts of a date, and the arithmetic on it, that are quick enough to inline. Each takes the zone first.
#include "runtime/base/builtin.h"
#include "runtime/time/calendar.h"

namespace ktrc {

static int64_t wallDay(const TimeZone &zone, Date date) {
  return floorDivide(zone.toWall(date.millis), millisPerDay);
}

/// Counted within the era, so never below 1.
static int64_t year(const TimeZone &zone, Date date) noexcept {
  int32_t year = dateAt(date.millis, zone).year;
  return year > 0 ? year : 1 - year;
}
static int64_t quarter(const TimeZone &zone, Date date) noexcept {
  return (dateAt(date.millis, zone).month + 2) / 3;
}
static int64_t month(const TimeZone &zone, Date date) noexcept { return dateAt(date.millis, zone).month; }
static int64_t dayOfMonth(const TimeZone &zone, Date date) noexcept { return dateAt(date.millis, zone).day; }
static int64_t dayOfYear(const TimeZone &zone, Date date) noexcept {
  return wallDay(zone, date) - daysOf({dateAt(date.millis, zone).year, 1, 1}) + 1;
}
static int64_t dayOfWeek(const TimeZone &zone, Date date) noexcept { return weekdayOf(wallDay(zone, date)); }
KTRC_BUILTIN(date_year, year, PerRun);
KTRC_BUILTIN(date_quarter, quarter, PerRun);
KTRC_BUILTIN(date_month, month, PerRun);
KTRC_BUILTIN(date_day_of_month, dayOfMonth, PerRun);
KTRC_BUILTIN(date_day_of_year, dayOfYear, PerRun);
KTRC_BUILTIN(date_day_of_week, dayOfWeek, PerRun);

template <int64_t unit, int64_t nextUnit>
static int64_t clockPart(const TimeZone &zone, Date date) noexcept {
  return floorModulo(zone.toWall(date.millis), nextUnit) / unit;
}
KTRC_BUILTIN(date_hour, (clockPart<millisPerHour, millisPerDay>), PerRun);
KTRC_BUILTIN(date_minute, (clockPart<millisPerMinute, millisPerHour>), PerRun);
KTRC_BUILTIN(date_second, (clockPart<millisPerSecond, millisPerMinute>), PerRun);

static Date startOfDay(const TimeZone &zone, Date date) noexcept {
  return {zone.fromWall(wallDay(zone, date) * millisPerDay)};
}
KTRC_BUILTIN(date_start_of_day, startOfDay, PerRun);

// Java's calendar takes its amounts as 32-bit integers.
static Date addDays(const TimeZone &zone, Date date, int64_t days) noexcept {
  return {addOnClock(date.millis, static_cast<int32_t>(days) * millisPerDay, zone)};
}
static Date addElapsed(Date date, int64_t amount, int64_t unit) noexcept {
  return {date.millis + static_cast<int32_t>(amount) * unit};
}
KTRC_BUILTIN(date_add_days, addDays, PerRun);
KTRC_BUILTIN(date_add_elapsed, addElapsed, Pure);

/// Whole units on the zone's clocks, so a day with a change to summer time still counts as one.
static int64_t difference(const TimeZone &zone, Date end, Date start, int64_t unit) noexcept {
  return (zone.toWall(end.millis) - zone.toWall(start.millis)) / unit;
}
KTRC_BUILTIN(date_difference, difference, PerRun);

} // namespace ktrc
