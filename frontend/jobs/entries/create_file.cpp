// Create file.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerCreateFile(Entry &entry) {
  entry.call("file.create")
      .text("file", "filename")
      .flag("strict", "fail_if_file_exists")
      .flag("addToResult", "add_filename_result");
}
KTRC_JOB_ENTRY(CREATE_FILE, lowerCreateFile);

} // namespace ktrc::frontend
