// Delete files.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerDeleteFiles(Entry &entry) { entry.call("files.delete").fileLines(); }
KTRC_JOB_ENTRY(DELETE_FILES, lowerDeleteFiles);

} // namespace ktrc::frontend
