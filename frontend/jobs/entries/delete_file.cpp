// Delete file.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerDeleteFile(Entry &entry) {
  entry.call("file.delete").text("file", "filename").flag("strict", "fail_if_file_not_exists");
}
KTRC_JOB_ENTRY(DELETE_FILE, lowerDeleteFile);

} // namespace ktrc::frontend
