// java.util.GregorianCalendar: an instant seen as fields, which may be set in any combination and overflow.
//
// For only the year, month and day of an instant, `dateAt` is many times quicker.
#pragma once

#include "runtime/locale/locale.h"
#include "runtime/time/time_zone.h"

#include <optional>

namespace ktrc {

inline CivilDate dateAt(int64_t millis, const TimeZone &zone) noexcept {
  return dateOf(floorDivide(zone.toWall(millis), millisPerDay));
}

/// Moves the zone's clocks by whole or half days. Across a change of offset, the day counts before the hour.
inline int64_t addOnClock(int64_t millis, int64_t amount, const TimeZone &zone) noexcept {
  int64_t moved = millis + amount;
  int32_t change = zone.offsetAt(moved) - zone.offsetAt(millis);
  if (change == 0)
    return moved;
  int64_t wantedDay = floorDivide(zone.toWall(millis) + amount, millisPerDay);
  return floorDivide(zone.toWall(moved - change), millisPerDay) == wantedDay ? moved - change : moved;
}

class Calendar {
public:
  /// Numbered as in Java. Months count from 0, and weekdays from Sunday, 1.
  enum Field : uint8_t {
    Era,
    Year,
    Month,
    WeekOfYear,
    WeekOfMonth,
    DayOfMonth,
    DayOfYear,
    DayOfWeek,
    DayOfWeekInMonth,
    AmPm,
    Hour,
    HourOfDay,
    Minute,
    Second,
    Millisecond,
    ZoneOffset,
    DstOffset,
    FieldCount,
  };

  /// Starts with no field set, which means the first moment of 1970 on the zone's clocks.
  Calendar(const TimeZone &zone, const Locale &locale)
      : firstDayOfWeek(locale.firstDayOfWeek), minimalDaysInFirstWeek(locale.minimalDaysInFirstWeek),
        timeZone(&zone) {}
  Calendar(const TimeZone &zone, const Locale &locale, int64_t millis) : Calendar(zone, locale) {
    setMillis(millis);
  }

  /// Nothing if the calendar is not lenient and the fields that were set name no instant.
  std::optional<int64_t> tryMillis();
  /// This and all that reads fields throw where `tryMillis` gives nothing.
  int64_t millis();
  void setMillis(int64_t millis);
  const TimeZone &zone() const { return *timeZone; }
  void setZone(const TimeZone &zone);

  int32_t get(Field field);
  /// Where fields contradict each other, those set last win.
  void set(Field field, int32_t value);
  void clear();
  void clear(Field field);
  /// Sets the day by its week, as in ISO 8601 but with this calendar's week rules. False if it is not lenient
  /// and there is no such week.
  bool setWeekDate(int32_t weekYear, int32_t week, int32_t weekday);

  /// Carries into larger fields. Adding months or years keeps the day within the month.
  void add(Field field, int32_t amount);
  /// Wraps around, and leaves larger fields as they are.
  void roll(Field field, int32_t amount);

  /// The year that `WeekOfYear` belongs to.
  int32_t weekYear();
  int32_t actualMinimum(Field field);
  int32_t actualMaximum(Field field);

  bool lenient = true;
  /// Change these before the fields are first read.
  int32_t firstDayOfWeek;
  int32_t minimalDaysInFirstWeek;

private:
  /// Stamps order the changes to fields.
  static constexpr uint32_t unset = 0, computed = 1, firstUserStamp = 2;

  void complete();
  void computeFields();
  bool computeTime();
  int64_t resolveDay() const;
  int64_t resolveDayIn(bool gregorian, int64_t year, Field leader) const;
  int64_t resolveTimeOfDay() const;
  Field leadingDayField() const;
  int32_t valueOr(Field field, int32_t fallback) const {
    return stamps[field] == unset ? fallback : fields[field];
  }
  int32_t signedYear() const;
  int64_t wallDay() const { return floorDivide(timeZone->toWall(time), millisPerDay); }
  int64_t firstWeekStart(int64_t periodStart) const;
  int32_t weekNumber(int64_t periodStart, int64_t day) const;
  void setYearAndMonth(int64_t months);

  const TimeZone *timeZone;
  int64_t time = 0;
  bool hasTime = false;
  bool hasFields = false;
  uint32_t nextStamp = firstUserStamp;
  std::array<int32_t, FieldCount> fields = {};
  std::array<uint32_t, FieldCount> stamps = {};
};

} // namespace ktrc
