// What the quick date functions of functions_inline.cpp share with the slower ones. All use the run's zone.
#pragma once

#include "runtime/base/ascii.h"
#include "runtime/base/value.h"
#include "runtime/number/java_number.h"
#include "runtime/time/calendar.h"

#include <algorithm>

namespace ktrc::javascript {

/// Java's cast to int: it saturates, and NaN gives zero.
inline int64_t truncateToInt(double value) noexcept {
  return std::clamp<int64_t>(truncateToLong(value), INT32_MIN, INT32_MAX);
}

/// A unit of one or two letters, in any case, as a number to switch on.
constexpr int unitCode(Str unit) {
  if (unit.empty() || unit.size() > 2)
    return 0;
  return asciiLower(unit[0]) + (unit.size() == 2 ? 256 * asciiLower(unit[1]) : 0);
}

/// Counted within the era.
inline int64_t yearOf(Date date) noexcept {
  int32_t year = dateAt(date.millis, TimeZone::byDefault()).year;
  return year > 0 ? year : 1 - year;
}
/// From 0.
inline int64_t monthOf(Date date) noexcept { return dateAt(date.millis, TimeZone::byDefault()).month - 1; }

Date addToField(Date date, Calendar::Field field, int64_t amount) noexcept;
/// A negative amount adds nothing.
Date addWorkingDays(Date date, int64_t amount) noexcept;
/// Never negative.
int64_t workingDaysBetween(Date start, Date end) noexcept;

} // namespace ktrc::javascript
