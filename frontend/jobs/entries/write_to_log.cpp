// Write to log.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerWriteToLog(Entry &entry) {
  entry.call("log.write")
      .keepErrors()
      .text("message", "logmessage")
      .text("subject", "logsubject")
      .text("level", "loglevel");
}
KTRC_JOB_ENTRY(WRITE_TO_LOG, lowerWriteToLog);

} // namespace ktrc::frontend
