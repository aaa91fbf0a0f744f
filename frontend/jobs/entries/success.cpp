// Success: forgets earlier errors.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerSuccess(Entry &entry) { entry.call("flow.succeed"); }
KTRC_JOB_ENTRY(SUCCESS, lowerSuccess);

} // namespace ktrc::frontend
