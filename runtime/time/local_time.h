// The time on the run's clocks, for log lines and file names.
#pragma once

#include "runtime/time/time_zone.h"

#include <ctime>

namespace ktrc {

inline tm localFields(int64_t millis) {
  time_t seconds = TimeZone::byDefault().toWall(millis) / 1000;
  tm fields;
  gmtime_r(&seconds, &fields);
  return fields;
}

/// Takes a pattern of strftime's that yields only digits and signs. Unlike DateFormat, it needs no locale.
inline std::string formatLocalTime(int64_t millis, const char *pattern) {
  tm fields = localFields(millis);
  char text[64];
  return {text, strftime(text, sizeof text, pattern, &fields)};
}

} // namespace ktrc
