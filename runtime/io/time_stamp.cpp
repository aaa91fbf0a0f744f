#include "runtime/io/time_stamp.h"

#include "runtime/time/date_format.h"

#include <ctime>

namespace ktrc {

std::string timeStamp(std::string_view mask) {
  if (mask.empty())
    return {};
  timespec now = {};
  clock_gettime(CLOCK_REALTIME, &now);
  DateFormat format(mask, Locale::byDefault(), TimeZone::byDefault(), true);
  return format.toString(now.tv_sec * 1000 + now.tv_nsec / 1000000);
}

} // namespace ktrc
