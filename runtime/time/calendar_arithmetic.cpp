// Adding to a calendar's fields, rolling them, and their limits.
#include "runtime/time/calendar.h"

#include "runtime/base/error.h"

#include <algorithm>

namespace ktrc {

/// The length of a field that is added as elapsed time, or zero.
static int64_t elapsedUnit(Calendar::Field field) {
  switch (field) {
  case Calendar::Hour:
  case Calendar::HourOfDay:
    return millisPerHour;
  case Calendar::Minute:
    return millisPerMinute;
  case Calendar::Second:
    return millisPerSecond;
  default:
    return field == Calendar::Millisecond;
  }
}

static void checkArithmetic(Calendar::Field field) {
  if (field >= Calendar::ZoneOffset)
    fail("A calendar's zone offsets cannot be added to or rolled");
}

void Calendar::add(Field field, int32_t amount) {
  if (amount == 0)
    return;
  checkArithmetic(field);
  millis();
  if (int64_t unit = elapsedUnit(field))
    return setMillis(time + amount * unit);
  switch (field) {
  case Era:
    set(Era, std::clamp(get(Era) + amount, 0, 1));
    return;
  case Year:
  case Month:
    complete();
    return setYearAndMonth(int64_t{12} * signedYear() + fields[Month] +
                           int64_t{field == Year ? 12 : 1} * amount);
  case WeekOfYear:
  case WeekOfMonth:
  case DayOfWeekInMonth:
    return setMillis(addOnClock(time, 7 * millisPerDay * amount, *timeZone));
  case AmPm:
    return setMillis(addOnClock(time, 12 * millisPerHour * amount, *timeZone));
  default:
    return setMillis(addOnClock(time, millisPerDay * amount, *timeZone));
  }
}

void Calendar::roll(Field field, int32_t amount) {
  if (amount == 0)
    return;
  checkArithmetic(field);
  int32_t value = get(field);
  int32_t lowest = field == WeekOfMonth ? 1 : actualMinimum(field), highest = actualMaximum(field);
  int32_t day = fields[DayOfMonth], monthLength = actualMaximum(DayOfMonth);
  // A week that is cut by the end of the year is left out if it lacks the weekday.
  if (field == WeekOfYear && weekYear() == signedYear()) {
    lowest += fields[DayOfYear] - 7 * (value - lowest) < 1;
    highest -= fields[DayOfYear] + 7 * (highest - value) > actualMaximum(DayOfYear);
  }
  auto rolled =
      static_cast<int32_t>(lowest + floorModulo(int64_t{value} - lowest + amount, highest - lowest + 1));

  switch (field) {
  case Month:
    return setYearAndMonth(int64_t{12} * signedYear() + rolled);
  case Era:
  case Year:
    set(field, rolled);
    return setYearAndMonth(int64_t{12} * signedYear() + fields[Month]);
  case WeekOfYear:
    if (int32_t year = weekYear(); year != signedYear()) {
      setWeekDate(year, rolled, fields[DayOfWeek]);
      return;
    }
    return set(field, rolled);
  case WeekOfMonth:
    return set(DayOfMonth, std::clamp(day + 7 * (rolled - value), 1, monthLength));
  case DayOfWeek:
    if (int32_t week = fields[WeekOfYear]; week > 1 && week < 52) {
      set(WeekOfYear, week);
      return set(field, rolled);
    }
    return set(DayOfMonth, day + (rolled - firstDayOfWeek + 7) % 7 - (value - firstDayOfWeek + 7) % 7);
  default:
    return set(field, rolled);
  }
}

int32_t Calendar::actualMinimum(Field field) {
  switch (field) {
  case WeekOfMonth: {
    complete();
    int64_t start = daysOf({signedYear(), fields[Month] + 1, 1});
    return weekNumber(start, start);
  }
  case ZoneOffset:
    return -13 * millisPerHour;
  default:
    return field >= Year && field <= DayOfWeekInMonth && field != Month;
  }
}

int32_t Calendar::actualMaximum(Field field) {
  complete();
  int32_t year = signedYear(), month = fields[Month] + 1;
  int32_t monthLength = daysInMonth(year, month);
  int64_t monthStart = daysOf({year, month, 1});
  switch (field) {
  case WeekOfYear: {
    int32_t owner = weekYear();
    return weekNumber(daysOf({owner, 1, 1}), firstWeekStart(daysOf({owner + 1, 1, 1})) - 1);
  }
  case WeekOfMonth:
    return weekNumber(monthStart, daysOf({year, month, monthLength}));
  case DayOfMonth:
    return monthLength;
  case DayOfYear:
    return static_cast<int32_t>(daysOf({year + 1, 1, 1}) - daysOf({year, 1, 1}));
  case DayOfWeekInMonth:
    return fields[field] + (monthLength - fields[DayOfMonth]) / 7;
  default:
    constexpr std::array<int32_t, FieldCount> limits = {
        1, 292'278'994, 11, 0, 0, 0, 0, 7, 0, 1, 11, 23, 59, 59, 999, 14 * millisPerHour, 2 * millisPerHour};
    return limits[field];
  }
}

} // namespace ktrc
