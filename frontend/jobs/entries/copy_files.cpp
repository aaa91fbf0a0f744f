// Copy files.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerCopyFiles(Entry &entry) {
  entry.call("files.copy")
      .transferLines()
      .flag("emptyFolders", "copy_empty_folders")
      .flag("overwrite", "overwrite_files")
      .flag("removeSource", "remove_source_files");
}
KTRC_JOB_ENTRY(COPY_FILES, lowerCopyFiles);

} // namespace ktrc::frontend
