// The times of JavaScript's dates: milliseconds since 1970 in a Number, which is NaN for an invalid date.
#pragma once

#include "runtime/base/value.h"

#include <string>

namespace ktrc::javascript {

/// The month counts from 0, and any part may lie outside its range. The calendar is Gregorian throughout.
double makeTime(double year, double month, double day, double hours, double minutes, double seconds,
                double millis) noexcept;
double localToUtc(double local) noexcept;
/// Throws a RangeError for an invalid date.
std::string isoText(double time);

} // namespace ktrc::javascript
