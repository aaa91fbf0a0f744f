// Arithmetic between days since 1970 and calendar dates. As in Java, dates are Julian before 1582-10-15.
//
// The Gregorian conversions count in years that start in March, which puts the leap day last.
#pragma once

#include <cstdint>

namespace ktrc {

constexpr int64_t millisPerSecond = 1000;
constexpr int64_t millisPerMinute = 60 * millisPerSecond;
constexpr int64_t millisPerHour = 60 * millisPerMinute;
constexpr int64_t millisPerDay = 24 * millisPerHour;
constexpr int64_t daysPer400Years = 146097;
/// From 0000-03-01, Gregorian, to 1970-01-01.
constexpr int64_t daysBeforeEpoch = 719468;
/// 1582-10-15
constexpr int64_t firstGregorianDay = -141427;

/// The divisor must be positive.
constexpr int64_t floorDivide(int64_t a, int64_t b) { return a / b - (a % b < 0); }
constexpr int64_t floorModulo(int64_t a, int64_t b) { return a - floorDivide(a, b) * b; }

struct CivilDate {
  /// Zero is 1 BC.
  int32_t year;
  /// From 1.
  int32_t month;
  int32_t day;
};

constexpr bool isLeapYear(int64_t year) {
  return year % 4 == 0 && (year < 1582 || year % 100 != 0 || year % 400 == 0);
}

constexpr int32_t daysInMonth(int64_t year, int32_t month) {
  return month == 2 ? 28 + isLeapYear(year) : 30 | (month ^ (month >> 3));
}

/// Sunday is 1.
constexpr int32_t weekdayOf(int64_t days) { return static_cast<int32_t>(floorModulo(days + 4, 7)) + 1; }

/// The date of a day, counted from zero, of the year that starts in March of `year`.
constexpr CivilDate dateInMarchYear(int32_t year, uint32_t day) {
  uint32_t packed = 2141 * day + 197913;
  int32_t wraps = day >= 306;
  return {year + wraps, static_cast<int32_t>(packed >> 16) - 12 * wraps,
          static_cast<int32_t>((packed & 0xFFFF) / 2141) + 1};
}

/// Takes days since 0000-03-01, fewer than 2^30.
constexpr CivilDate gregorianDate(uint32_t days) {
  uint32_t quarters = 4 * days + 3;
  uint32_t century = quarters / daysPer400Years;
  uint32_t inCentury = (quarters % daysPer400Years) | 3;
  return dateInMarchYear(static_cast<int32_t>(100 * century + inCentury / 1461), inCentury % 1461 / 4);
}

/// Days since 1970, for years from 1 to a million.
constexpr int64_t gregorianDays(uint32_t year, uint32_t month, uint32_t day) {
  uint32_t wraps = month <= 2;
  year -= wraps;
  uint32_t century = year / 100;
  return int64_t{1461 * year / 4 - century + century / 4 + (979 * (month + 12 * wraps) - 2919) / 32 + day} -
         1 - daysBeforeEpoch;
}

/// Days since 1970 of the first of a month, for any year, in one calendar whatever the year.
int64_t gregorianMonthStart(int64_t year, int32_t month) noexcept;
int64_t julianMonthStart(int64_t year, int32_t month) noexcept;

[[gnu::const]] CivilDate distantDateOf(int64_t days) noexcept;

inline CivilDate dateOf(int64_t days) noexcept {
  if (static_cast<uint64_t>(days - firstGregorianDay) >= 1U << 29) [[unlikely]]
    return distantDateOf(days);
  return gregorianDate(static_cast<uint32_t>(days + daysBeforeEpoch));
}

/// Days since 1970. The day may lie outside the month.
int64_t daysOf(CivilDate date) noexcept;

} // namespace ktrc
