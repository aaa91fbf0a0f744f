// Entries that steer a job and touch nothing else.
#include "runtime/job/entry.h"

namespace ktrc {

static bool succeed(EntryRun &) { return true; }
KTRC_ENTRY(flow_succeed, succeed);

static bool passOn(EntryRun &run) { return run.result.succeeded; }
KTRC_ENTRY(flow_pass, passOn);

static bool abortJob(EntryRun &run) {
  std::string message = run.expanded("message");
  run.log(LogLevel::Error, message.empty() ? "Aborting job." : message);
  run.result.errors = 1;
  run.job.stopped = true;
  return false;
}
KTRC_ENTRY(flow_abort, abortJob);

static bool delay(EntryRun &run) {
  return run.sleep(run.integer("time", 0) * run.settings["unitMillis"].integer());
}
KTRC_ENTRY(flow_delay, delay);

static bool writeToLog(EntryRun &run) {
  if (std::string message = run.expanded("message"); !message.empty())
    run.job.log.write(logLevelNamed(run.settings["level"].text()).value_or(LogLevel::Basic),
                      run.expanded("subject"), message);
  return true;
}
KTRC_ENTRY(log_write, writeToLog);

} // namespace ktrc
