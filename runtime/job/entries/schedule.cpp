// A Start entry that waits for an interval, or for a time of the day, week or month.
#include "runtime/job/entry.h"
#include "runtime/time/time_zone.h"

#include <algorithm>
#include <chrono>

namespace ktrc {

static bool isScheduledOn(const Attr &settings, std::chrono::sys_days day) {
  using namespace std::chrono;
  if (settings["weekDay"].isSet())
    return weekday(day) == weekday(static_cast<unsigned>(settings["weekDay"].integer() % 7));
  if (!settings["monthDay"].isSet())
    return true;
  // A day past the end of a month counts on into the next.
  return year_month_day(day - days(settings["monthDay"].integer() - 1)).day() == 1d;
}

static int64_t millisToWait(const Attr &settings) {
  if (settings["intervalMillis"].isSet())
    return settings["intervalMillis"].integer();
  const TimeZone &zone = TimeZone::byDefault();
  int64_t now = currentMillis();
  for (int64_t day = zone.toWall(now) / millisPerDay;; ++day) {
    int64_t moment = zone.fromWall(day * millisPerDay + settings["minuteOfDay"].integer() * 60'000);
    if (moment > now && isScheduledOn(settings, std::chrono::sys_days(std::chrono::days(day))))
      return moment - now;
  }
}

static bool waitForSchedule(EntryRun &run) {
  int64_t millis = millisToWait(run.settings);
  if (millis > 0)
    run.job.log.write(LogLevel::Basic, run.job.name,
                      fmt::format("Sleeping: {} minutes (sleep time={})", millis / 60'000, millis));
  return run.sleep(millis);
}
KTRC_ENTRY(flow_schedule, waitForSchedule);

} // namespace ktrc
