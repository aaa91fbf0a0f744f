#include "runtime/javascript/times.h"

#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/javascript/errors.h"
#include "runtime/time/time_zone.h"

#include <cmath>

namespace ktrc::javascript {

constexpr double farthestTime = 8.64e15;
enum Part : uint8_t { Year, Month, Day, Hours, Minutes, Seconds, Millis, Weekday };
using Parts = std::array<int64_t, 8>;

static Parts partsOf(double time) {
  auto millis = static_cast<int64_t>(time);
  int64_t days = floorDivide(millis, millisPerDay), rest = millis - days * millisPerDay;
  int64_t eras = floorDivide(days + daysBeforeEpoch, daysPer400Years);
  CivilDate date = gregorianDate(static_cast<uint32_t>(days + daysBeforeEpoch - eras * daysPer400Years));
  return {date.year + 400 * eras,      date.month - 1,   date.day,    rest / millisPerHour,
          rest / millisPerMinute % 60, rest / 1000 % 60, rest % 1000, weekdayOf(days) - 1};
}

double makeTime(double year, double month, double day, double hours, double minutes, double seconds,
                double millis) noexcept {
  double months = std::trunc(year) * 12 + std::trunc(month);
  if (!(std::fabs(months) < 4e6))
    return NAN;
  auto count = static_cast<int64_t>(months);
  double days = static_cast<double>(gregorianMonthStart(floorDivide(count, 12),
                                                        static_cast<int32_t>(floorModulo(count, 12)) + 1)) +
                std::trunc(day) - 1;
  return (((days * 24 + std::trunc(hours)) * 60 + std::trunc(minutes)) * 60 + std::trunc(seconds)) * 1000 +
         std::trunc(millis);
}

/// Rhino adds today's standard offset to every time, and an hour whenever daylight saving is in force.
static double offsetAt(double time) {
  const TimeZone &zone = TimeZone::byDefault();
  return zone.rawOffset() +
         (std::fabs(time) <= farthestTime && zone.daylightAt(static_cast<int64_t>(time)) ? millisPerHour : 0);
}
double localToUtc(double local) noexcept {
  return local - offsetAt(local - TimeZone::byDefault().rawOffset());
}
static double utcToLocal(double time) noexcept { return time + offsetAt(time); }
static double clipTime(double time) noexcept {
  return std::fabs(time) <= farthestTime ? std::trunc(time) + 0.0 : NAN;
}
static double now() noexcept { return static_cast<double>(currentMillis()); }
static double partOf(double time, int64_t part) noexcept {
  return std::isnan(time) ? NAN : static_cast<double>(partsOf(time)[part]);
}

static double replaceParts(double time, int64_t first, int64_t count, double a, double b, double c,
                           double d) noexcept {
  if (std::isnan(time))
    return NAN;
  Parts old = partsOf(time);
  double given[] = {a, b, c, d}, parts[Weekday];
  for (int64_t i = 0; i < Weekday; ++i)
    parts[i] = i >= first && i < first + count && (i < Hours) == (first < Hours)
                   ? given[i - first]
                   : static_cast<double>(old[i]);
  return makeTime(parts[Year], parts[Month], parts[Day], parts[Hours], parts[Minutes], parts[Seconds],
                  parts[Millis]);
}
KTRC_BUILTIN(js_make_time, makeTime, Pure);
KTRC_BUILTIN(js_clip_time, clipTime, Pure);
KTRC_BUILTIN(js_time_part, partOf, Pure);
KTRC_BUILTIN(js_replace_parts, replaceParts, Pure);
KTRC_BUILTIN(js_local_to_utc, localToUtc, PerRun);
KTRC_BUILTIN(js_utc_to_local, utcToLocal, PerRun);
KTRC_BUILTIN(js_now, now, Reads);

static Str weekdayName(const Parts &parts) {
  return Str("SunMonTueWedThuFriSat").substr(3 * parts[Weekday], 3);
}
static Str monthName(const Parts &parts) {
  return Str("JanFebMarAprMayJunJulAugSepOctNovDec").substr(3 * parts[Month], 3);
}
static std::string clockText(const Parts &parts) {
  return fmt::format("{:02}:{:02}:{:02}", parts[Hours], parts[Minutes], parts[Seconds]);
}

static Str timeText(Context &context, double time, bool withDate, bool withClock) {
  if (std::isnan(time))
    return context.arena.copy("Invalid Date");
  Parts parts = partsOf(utcToLocal(time));
  const TimeZone &zone = TimeZone::byDefault();
  auto minutes = static_cast<int64_t>(offsetAt(time)) / millisPerMinute;
  std::string date =
      fmt::format("{} {} {:02} {:04}", weekdayName(parts), monthName(parts), parts[Day], parts[Year]);
  std::string clock = fmt::format("{} GMT{}{:04} ({})", clockText(parts), minutes > 0 ? '+' : '-',
                                  std::abs(minutes / 60 * 100 + minutes % 60),
                                  zone.name(zone.daylightAt(static_cast<int64_t>(time)) != 0, false));
  return context.arena.copy(!withClock ? date : withDate ? date + " " + clock : clock);
}

static Str utcText(Context &context, double time) {
  if (std::isnan(time))
    return context.arena.copy("Invalid Date");
  Parts parts = partsOf(time);
  return context.arena.copy(fmt::format("{}, {:02} {} {:04} {} GMT", weekdayName(parts), parts[Day],
                                        monthName(parts), parts[Year], clockText(parts)));
}

std::string isoText(double time) {
  if (std::isnan(time))
    throwScriptError("RangeError", "Date is invalid.");
  Parts parts = partsOf(time);
  return fmt::format("{:04}-{:02}-{:02}T{}.{:03}Z", parts[Year], parts[Month] + 1, parts[Day],
                     clockText(parts), parts[Millis]);
}
static Str isoTextOf(Context &context, double time) { return context.arena.copy(isoText(time)); }
KTRC_BUILTIN(js_time_text, timeText, PerRun);
KTRC_BUILTIN(js_utc_text, utcText, Pure);
KTRC_BUILTIN(js_iso_text, isoTextOf, Pure);

} // namespace ktrc::javascript
