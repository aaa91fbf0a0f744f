// The calendar arithmetic that is too rare to inline: Julian dates, and years far from ours.
#include "runtime/time/civil.h"

namespace ktrc {

static constexpr int64_t daysPer4Years = 1461;
/// From 0000-03-01, Julian, to 1970-01-01.
static constexpr int64_t julianDaysBeforeEpoch = daysBeforeEpoch + 2;

int64_t gregorianMonthStart(int64_t year, int32_t month) noexcept {
  int64_t cycles = floorDivide(year, 400) - 1;
  return gregorianDays(year - 400 * cycles, month, 1) + cycles * daysPer400Years;
}

int64_t julianMonthStart(int64_t year, int32_t month) noexcept {
  // The two calendars agree throughout the third century.
  int64_t cycles = floorDivide(year - 204, 4);
  return gregorianDays(year - 4 * cycles, month, 1) + cycles * daysPer4Years;
}

CivilDate distantDateOf(int64_t days) noexcept {
  if (days < firstGregorianDay) {
    int64_t quarters = 4 * (days + julianDaysBeforeEpoch) + 3;
    return dateInMarchYear(static_cast<int32_t>(floorDivide(quarters, daysPer4Years)),
                           floorModulo(quarters, daysPer4Years) / 4);
  }
  days += daysBeforeEpoch;
  CivilDate date = gregorianDate(days % daysPer400Years);
  date.year += static_cast<int32_t>(days / daysPer400Years * 400);
  return date;
}

int64_t daysOf(CivilDate date) noexcept {
  int64_t days = gregorianMonthStart(date.year, date.month) + date.day - 1;
  return days >= firstGregorianDay ? days : julianMonthStart(date.year, date.month) + date.day - 1;
}

} // namespace ktrc
