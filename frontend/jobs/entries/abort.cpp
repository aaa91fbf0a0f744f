// Abort job.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerAbort(Entry &entry) { entry.call("flow.abort").keepErrors().text("message", "message"); }
KTRC_JOB_ENTRY(ABORT, lowerAbort);

} // namespace ktrc::frontend
