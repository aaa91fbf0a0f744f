// Going between an instant and its fields. Each direction is computed only when it is needed.
#include "runtime/time/calendar.h"

#include "runtime/base/error.h"

#include <algorithm>

namespace ktrc {

/// The last day with the weekday that is not after `day`.
static int64_t weekdayOnOrBefore(int64_t day, int64_t weekday) {
  return day - floorModulo(weekdayOf(day) - weekday, 7);
}

static int64_t yearStart(int32_t year) { return daysOf({year, 1, 1}); }

int64_t Calendar::firstWeekStart(int64_t periodStart) const {
  int64_t start = weekdayOnOrBefore(periodStart + 6, firstDayOfWeek);
  return start - periodStart >= minimalDaysInFirstWeek ? start - 7 : start;
}

int32_t Calendar::weekNumber(int64_t periodStart, int64_t day) const {
  return static_cast<int32_t>(floorDivide(day - firstWeekStart(periodStart), 7)) + 1;
}

int32_t Calendar::signedYear() const {
  int32_t year = valueOr(Year, 1970);
  return valueOr(Era, 1) == 0 ? 1 - year : year;
}

int32_t Calendar::weekYear() {
  complete();
  int32_t year = signedYear();
  int64_t day = wallDay();
  if (day < firstWeekStart(yearStart(year)))
    return year - 1;
  return day >= firstWeekStart(yearStart(year + 1)) ? year + 1 : year;
}

void Calendar::computeFields() {
  int64_t day = wallDay();
  auto clock = static_cast<int32_t>(floorModulo(timeZone->toWall(time), millisPerDay));
  CivilDate date = dateOf(day);
  int64_t monthStart = daysOf({date.year, date.month, 1});

  fields[Era] = date.year > 0;
  fields[Year] = date.year > 0 ? date.year : 1 - date.year;
  fields[Month] = date.month - 1;
  fields[DayOfMonth] = date.day;
  fields[DayOfYear] = static_cast<int32_t>(day - yearStart(date.year)) + 1;
  fields[DayOfWeek] = weekdayOf(day);
  fields[DayOfWeekInMonth] = static_cast<int32_t>(day - monthStart) / 7 + 1;
  fields[WeekOfMonth] = weekNumber(monthStart, day);
  fields[HourOfDay] = static_cast<int32_t>(clock / millisPerHour);
  fields[AmPm] = fields[HourOfDay] / 12;
  fields[Hour] = fields[HourOfDay] % 12;
  fields[Minute] = clock / 60'000 % 60;
  fields[Second] = clock / 1000 % 60;
  fields[Millisecond] = clock % 1000;
  fields[DstOffset] = timeZone->daylightAt(time);
  fields[ZoneOffset] = timeZone->offsetAt(time) - fields[DstOffset];
  stamps.fill(computed);
  hasFields = true;
  fields[WeekOfYear] = weekNumber(yearStart(weekYear()), day);
}

/// Of the five ways to name a day of a year, the one that was completed last.
Calendar::Field Calendar::leadingDayField() const {
  auto withWeekday = [&](Field field) {
    return stamps[field] == unset || stamps[DayOfWeek] == unset ? unset
                                                                : std::max(stamps[field], stamps[DayOfWeek]);
  };
  uint32_t byWeekOfMonth = withWeekday(WeekOfMonth);
  uint32_t byOrdinal = withWeekday(DayOfWeekInMonth);
  uint32_t best =
      std::max({stamps[DayOfMonth], stamps[DayOfYear], byWeekOfMonth, byOrdinal, withWeekday(WeekOfYear)});
  if (best == unset) {
    byWeekOfMonth = stamps[WeekOfMonth];
    byOrdinal = std::max(stamps[DayOfWeekInMonth], stamps[DayOfWeek]);
    best = std::max({byWeekOfMonth, byOrdinal, stamps[WeekOfYear]});
  }
  if (best == stamps[DayOfMonth])
    return DayOfMonth;
  if ((best == byWeekOfMonth && stamps[WeekOfMonth] >= stamps[WeekOfYear]) ||
      (best == byOrdinal && stamps[DayOfWeekInMonth] >= stamps[WeekOfYear])) {
    if (byWeekOfMonth == byOrdinal)
      return stamps[WeekOfMonth] >= stamps[DayOfWeekInMonth] ? WeekOfMonth : DayOfWeekInMonth;
    return best == byWeekOfMonth ? WeekOfMonth : DayOfWeekInMonth;
  }
  return best == stamps[DayOfYear] ? DayOfYear : WeekOfYear;
}

int64_t Calendar::resolveDayIn(bool gregorian, int64_t year, Field leader) const {
  int64_t months = 12 * year + (leader == DayOfYear || leader == WeekOfYear ? 0 : valueOr(Month, 0));
  auto monthStart = [&](int64_t month) {
    auto start = gregorian ? gregorianMonthStart : julianMonthStart;
    return start(floorDivide(month, 12), static_cast<int32_t>(floorModulo(month, 12)) + 1);
  };
  int64_t start = monthStart(months);
  int64_t ordinal = valueOr(leader, 1);
  int32_t weekday = valueOr(DayOfWeek, firstDayOfWeek);
  if (leader == DayOfMonth || leader == DayOfYear)
    return start + ordinal - 1;
  if (leader != DayOfWeekInMonth)
    return weekdayOnOrBefore(firstWeekStart(start) + 6, weekday) + 7 * (ordinal - 1);
  int64_t limit = ordinal >= 0 ? start + 7 * ordinal : monthStart(months + 1) + 7 * (ordinal + 1);
  return weekdayOnOrBefore(limit - 1, weekday);
}

int64_t Calendar::resolveDay() const {
  constexpr int32_t reformYear = 1582;
  int32_t year = signedYear();
  Field leader = leadingDayField();
  int64_t carried = floorDivide(resolveTimeOfDay(), millisPerDay);
  bool startsJulian =
      year < reformYear || (year == reformYear && (leader == DayOfYear || leader == WeekOfYear));
  if (!startsJulian)
    if (int64_t day = resolveDayIn(true, year, leader); day + carried >= firstGregorianDay)
      return day;
  return resolveDayIn(false, year, leader);
}

int64_t Calendar::resolveTimeOfDay() const {
  uint32_t byClock =
      stamps[Hour] != unset && stamps[AmPm] != unset ? std::max(stamps[Hour], stamps[AmPm]) : unset;
  int64_t hours = stamps[HourOfDay] != unset && stamps[HourOfDay] >= byClock
                      ? fields[HourOfDay]
                      : valueOr(Hour, 0) + int64_t{12} * valueOr(AmPm, 0);
  return hours * millisPerHour + valueOr(Minute, 0) * millisPerMinute + valueOr(Second, 0) * millisPerSecond +
         valueOr(Millisecond, 0);
}

bool Calendar::computeTime() {
  if (static_cast<uint32_t>(valueOr(Era, 1)) > 1)
    return false;
  int64_t wall = resolveDay() * millisPerDay + resolveTimeOfDay();
  int32_t daylight = timeZone->daylightAtWall(wall);
  int64_t standard = wall - timeZone->fromWall(wall) - daylight;
  bool hasOffset = stamps[ZoneOffset] >= firstUserStamp, hasDaylight = stamps[DstOffset] >= firstUserStamp;
  standard = hasOffset ? fields[ZoneOffset] : standard;
  daylight = hasDaylight ? fields[DstOffset] : daylight;
  time = wall - standard - daylight;

  if (!lenient) {
    // Each field that was set must read back, on the clocks that the fields describe.
    if (hasOffset && (standard < -13 * millisPerHour || standard > 14 * millisPerHour))
      return false;
    int32_t actualDaylight = timeZone->daylightAt(time);
    int64_t seen = time + (hasOffset ? standard : timeZone->offsetAt(time) - actualDaylight) +
                   (hasDaylight ? daylight : actualDaylight);
    Calendar check = *this;
    check.timeZone = &TimeZone::utc();
    check.setMillis(seen);
    check.computeFields();
    for (int field = 0; field < ZoneOffset; ++field)
      if (stamps[field] >= firstUserStamp && fields[field] != check.fields[field])
        return false;
  }
  hasTime = true;
  hasFields = false;
  return true;
}

std::optional<int64_t> Calendar::tryMillis() {
  if (!hasTime && !computeTime())
    return std::nullopt;
  return time;
}

int64_t Calendar::millis() {
  if (!tryMillis())
    fail("The calendar's fields name no valid date");
  return time;
}

void Calendar::complete() {
  millis();
  if (!hasFields)
    computeFields();
}

void Calendar::setMillis(int64_t millis) {
  time = millis;
  hasTime = true;
  hasFields = false;
}

void Calendar::setZone(const TimeZone &zone) {
  timeZone = &zone;
  hasFields = false;
}

int32_t Calendar::get(Field field) {
  complete();
  return fields[field];
}

void Calendar::set(Field field, int32_t value) {
  clear(field);
  fields[field] = value;
  stamps[field] = nextStamp++;
}

void Calendar::clear(Field field) {
  if (hasTime)
    complete();
  stamps[field] = unset;
  hasTime = false;
}

void Calendar::clear() {
  stamps.fill(unset);
  hasTime = false;
}

bool Calendar::setWeekDate(int32_t weekYear, int32_t week, int32_t weekday) {
  if (weekday < 1 || weekday > 7)
    return false;
  int64_t first = firstWeekStart(yearStart(weekYear));
  int64_t day = first + 7 * (int64_t{week} - 1) + floorModulo(weekday - firstDayOfWeek, 7);
  if (!lenient && (day < first || day >= firstWeekStart(yearStart(weekYear + 1))))
    return false;
  CivilDate date = dateOf(day);
  setYearAndMonth(int64_t{12} * date.year + date.month - 1);
  set(DayOfMonth, date.day);
  return true;
}

void Calendar::setYearAndMonth(int64_t months) {
  auto year = static_cast<int32_t>(floorDivide(months, 12));
  auto month = static_cast<int32_t>(floorModulo(months, 12));
  set(Era, year > 0);
  set(Year, year > 0 ? year : 1 - year);
  set(Month, month);
  if (int32_t length = daysInMonth(year, month + 1); valueOr(DayOfMonth, 1) > length)
    set(DayOfMonth, length);
}

} // namespace ktrc
