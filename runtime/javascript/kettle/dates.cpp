// Kettle's functions on calendars: weeks, working days, fiscal years and truncation.
#include "runtime/javascript/kettle/dates.h"

#include "runtime/base/builtin.h"
#include "runtime/javascript/kettle/masks.h"
#include "runtime/number/java_number.h"

namespace ktrc::javascript {

static Calendar calendarAt(Date date) {
  static const Locale &locale = Locale::byDefault();
  return {TimeZone::byDefault(), locale, date.millis};
}

static int64_t wallDay(Date date) {
  return floorDivide(TimeZone::byDefault().toWall(date.millis), millisPerDay);
}
static Date addDays(Date date, int64_t days) {
  return {addOnClock(date.millis, days * millisPerDay, TimeZone::byDefault())};
}

Date addToField(Date date, Calendar::Field field, int64_t amount) noexcept {
  Calendar calendar = calendarAt(date);
  calendar.add(field, static_cast<int32_t>(amount));
  return {calendar.millis()};
}

static bool isWorkingDay(Date date) noexcept { return weekdayOf(wallDay(date)) % 7 > 1; }

Date addWorkingDays(Date date, int64_t amount) noexcept {
  for (; amount > 0; amount -= isWorkingDay(date))
    date = addDays(date, 1);
  return date;
}

int64_t workingDaysBetween(Date start, Date end) noexcept {
  const TimeZone &zone = TimeZone::byDefault();
  int64_t direction = end.millis < start.millis ? 1 : -1, goal = zone.toWall(start.millis), count = 0;
  for (; (goal - zone.toWall(end.millis)) * direction > 0; end = addDays(end, direction))
    count += isWorkingDay(end);
  return count;
}

static Date nextWorkingDay(Date date) noexcept { return addWorkingDays(date, 1); }
KTRC_BUILTIN(kettle_is_working_day, isWorkingDay, PerRun);
KTRC_BUILTIN(kettle_next_working_day, nextWorkingDay, PerRun);

static int64_t week(Date date) noexcept { return calendarAt(date).get(Calendar::WeekOfYear); }
KTRC_BUILTIN(kettle_week, week, PerRun);

static int64_t dayNumber(Date date, Str unit) noexcept {
  int64_t day = wallDay(date);
  switch (unitCode(unit)) {
  case unitCode("m"):
    return dateOf(day).day;
  case unitCode("w"):
    return weekdayOf(day);
  case unitCode("wm"):
    return (dateOf(day).day + 6) / 7;
  default:
    return day - daysOf({dateOf(day).year, 1, 1}) + 1;
  }
}
KTRC_BUILTIN(kettle_day_number, dayNumber, PerRun);

/// Moves the date so that the fiscal year's first day, such as "01.07.", becomes the next first of January.
static Date fiscalDate(Context &context, Date date, Str firstDay) {
  static const DateFormat format("dd.MM.yyyy", Locale::byDefault(), TimeZone::byDefault(), true);
  auto dayIn = [&](Str day, int64_t year) {
    return parseDate(format, context.arena.copy(fmt::format("{}{}", day, year)));
  };
  int64_t year = yearOf(date);
  return addDays(dayIn("01.01.", year + 1), (date.millis - dayIn(firstDay, year).millis) / millisPerDay);
}
KTRC_BUILTIN(kettle_fiscal_date, fiscalDate, PerRun);

/// Level 0 clears the milliseconds, and each further one the next field too, up to the month.
static Date truncateDate(Date date, double number) {
  constexpr int64_t units[] = {millisPerSecond, millisPerMinute, millisPerHour, millisPerDay};
  if (!(number > -1 && number < 6))
    fail("truncDate: the level must be from 0 to 5, but is {}", number);
  int level = static_cast<int>(number);
  const TimeZone &zone = TimeZone::byDefault();
  if (level <= 3)
    return {zone.fromWall(floorDivide(zone.toWall(date.millis), units[level]) * units[level])};
  CivilDate day = dateOf(wallDay(date));
  return {zone.fromWall(daysOf({day.year, level == 4 ? day.month : 1, 1}) * millisPerDay)};
}
KTRC_BUILTIN(kettle_trunc_date, truncateDate, PerRun);

} // namespace ktrc::javascript
