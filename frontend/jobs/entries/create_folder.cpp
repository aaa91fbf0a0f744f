// Create a folder.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerCreateFolder(Entry &entry) {
  entry.call("folder.create").text("folder", "foldername").flag("strict", "fail_of_folder_exists");
}
KTRC_JOB_ENTRY(CREATE_FOLDER, lowerCreateFolder);

} // namespace ktrc::frontend
