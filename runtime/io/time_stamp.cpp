#include "runtime/io/time_stamp.h"

#include "runtime/time/date_format.h"

namespace ktrc {

std::string timeStamp(std::string_view mask) {
  if (mask.empty())
    return {};
  DateFormat format(mask, Locale::byDefault(), TimeZone::byDefault(), true);
  return format.toString(currentMillis());
}

} // namespace ktrc
