// File compare.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerFileCompare(Entry &entry) {
  entry.call("files.compare")
      .text("first", "filename1")
      .text("second", "filename2")
      .flag("addToResult", "add_filename_result");
}
KTRC_JOB_ENTRY(FILE_COMPARE, lowerFileCompare);

} // namespace ktrc::frontend
