// Check files locked.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerCheckFilesLocked(Entry &entry) { entry.call("files.unlocked").fileLines(); }
KTRC_JOB_ENTRY(CHECK_FILES_LOCKED, lowerCheckFilesLocked);

} // namespace ktrc::frontend
