// Wait for file.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerWaitForFile(Entry &entry) {
  entry.call("file.wait")
      .text("file", "filename")
      .text("timeout", "maximum_timeout")
      .text("cycle", "check_cycle_time")
      .flag("succeedOnTimeout", "success_on_timeout")
      .flag("untilStable", "file_size_check")
      .flag("addToResult", "add_filename_result");
}
KTRC_JOB_ENTRY(WAIT_FOR_FILE, lowerWaitForFile);

} // namespace ktrc::frontend
