// The dates of formulas. As a number, a date is the days on the zone's clocks since 1899-12-30.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/formula/numbers.h"
#include "runtime/locale/locale.h"
#include "runtime/number/big_number.h"
#include "runtime/time/calendar.h"
#include "runtime/time/date_format.h"

namespace ktrc::formula {

static constexpr int64_t millisBeforeEpoch = 25569 * millisPerDay;

static BigNumber serialOfDate(Context &context, const TimeZone &zone, Date date) {
  return divide(context, big::ofInteger(context.arena, zone.toWall(date.millis) + millisBeforeEpoch),
                big::ofInteger(context.arena, millisPerDay));
}
static Date dateOfSerial(Context &context, const TimeZone &zone, BigNumber serial) {
  Arena &arena = context.arena;
  BigNumber millis = big::setScale(arena, big::multiply(arena, serial, big::ofInteger(arena, millisPerDay)),
                                   0, Rounding::HalfUp);
  return {zone.fromWall(big::toInteger(arena, millis) - millisBeforeEpoch)};
}
static Date dateOfText(const TimeZone &zone, Str text) {
  static const DateFormat withTime("yyyy-MM-dd HH:mm:ss", Locale::named("en_US"), TimeZone::utc(), false);
  static const DateFormat dayOnly("yyyy-MM-dd", Locale::named("en_US"), TimeZone::utc(), false);
  size_t size = 0;
  for (const DateFormat *format : {&withTime, &dayOnly})
    if (std::optional<int64_t> wall = format->parsePrefix(text, size); wall && size == text.size())
      return {zone.fromWall(*wall)};
  fail("a formula needs a date, and '{}' is not written as yyyy-MM-dd or yyyy-MM-dd HH:mm:ss", text);
}
KTRC_BUILTIN(formula_serial_of_date, serialOfDate, PerRun);
KTRC_BUILTIN(formula_date_of_serial, dateOfSerial, PerRun);
KTRC_BUILTIN(formula_date_of_text, dateOfText, PerRun);

static int64_t dayOf(const TimeZone &zone, Date date) {
  return floorDivide(zone.toWall(date.millis), millisPerDay);
}

/// The month, from 1, may lie outside the year.
static CivilDate monthStart(int64_t year, int64_t month) {
  return {static_cast<int32_t>(year + floorDivide(month - 1, 12)),
          static_cast<int32_t>(floorModulo(month - 1, 12) + 1), 1};
}

static Date makeDate(const TimeZone &zone, int64_t year, int64_t month, int64_t day) noexcept {
  return {zone.fromWall((daysOf(monthStart(year, month)) + day - 1) * millisPerDay)};
}
static int64_t weekday(const TimeZone &zone, Date date, int64_t numbering) {
  if (numbering < 1 || numbering > 3)
    fail("a formula gives {} to WEEKDAY, where it needs 1, 2 or 3", numbering);
  int64_t fromSunday = weekdayOf(dayOf(zone, date));
  return numbering == 1 ? fromSunday : (fromSunday + 5) % 7 + (numbering == 2);
}
static int64_t days(const TimeZone &zone, Date start, Date end) noexcept {
  return dayOf(zone, end) - dayOf(zone, start);
}
KTRC_BUILTIN(formula_date, makeDate, PerRun);
KTRC_BUILTIN(formula_weekday, weekday, PerRun);
KTRC_BUILTIN(formula_days, days, PerRun);

/// A day that the later month lacks becomes its last.
static int64_t dayAfterMonths(CivilDate date, int64_t months) {
  CivilDate later = monthStart(date.year, date.month + months);
  later.day = std::min(date.day, daysInMonth(later.year, later.month));
  return daysOf(later);
}

static int64_t dateDifference(const TimeZone &zone, Date start, Date end, Str unit) {
  int64_t firstDay = dayOf(zone, start), lastDay = dayOf(zone, end);
  if (lastDay < firstDay)
    return -dateDifference(zone, end, start, unit);
  CivilDate first = dateOf(firstDay), last = dateOf(lastDay);
  int64_t months = int64_t{last.year - first.year} * 12 + last.month - first.month;
  months -= dayAfterMonths(first, months) > lastDay;
  const std::pair<Str, int64_t> results[] = {{"d", lastDay - firstDay},
                                             {"m", months},
                                             {"y", months / 12},
                                             {"ym", months % 12},
                                             {"md", lastDay - dayAfterMonths(first, months)},
                                             {"yd", lastDay - dayAfterMonths(first, months - months % 12)}};
  for (const auto &[name, result] : results)
    if (equalsIgnoringAsciiCase(name, unit))
      return result;
  fail("a formula gives '{}' to DATEDIF, where it needs y, m, d, ym, md or yd", unit);
}
KTRC_BUILTIN(formula_date_difference, dateDifference, PerRun);

} // namespace ktrc::formula
