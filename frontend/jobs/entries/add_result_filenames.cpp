// Add filenames to result.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerAddResultFilenames(Entry &entry) {
  entry.call("result.add_files").fileLines().flag("clear", "delete_all_before");
}
KTRC_JOB_ENTRY(ADD_RESULT_FILENAMES, lowerAddResultFilenames);

} // namespace ktrc::frontend
