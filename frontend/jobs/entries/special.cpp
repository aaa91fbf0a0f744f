// Start, with its schedule, and Dummy.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerSpecial(Entry &entry) {
  entry.evaluates = false;
  entry.element.ignore({"start", "dummy", "repeat", "schedulerType", "interval", "intervalSeconds",
                        "intervalMinutes", "hour", "minutes", "weekDay", "DayOfMonth"});
  if (!entry["start"].flag()) {
    entry.call("flow.pass").keepErrors();
    return;
  }
  enum Schedule { None, Interval, Daily, Weekly, Monthly };
  size_t schedule = entry["schedulerType"].choice({"0", "1", "2", "3", "4"});
  entry.call(schedule == None ? "flow.succeed" : "flow.schedule").keepErrors().flag("repeat", "repeat");
  if (schedule == Interval)
    entry.set("intervalMillis",
              (entry["intervalMinutes"].integer(0) * 60 + entry["intervalSeconds"].integer(0)) * 1000);
  if (schedule >= Daily)
    entry.set("minuteOfDay", entry["hour"].integer(0) * 60 + entry["minutes"].integer(0));
  if (schedule == Weekly)
    entry.set("weekDay", entry["weekDay"].integer(0));
  if (schedule == Monthly)
    entry.set("monthDay", entry["DayOfMonth"].integer(0));
}
KTRC_JOB_ENTRY(SPECIAL, lowerSpecial);

} // namespace ktrc::frontend
