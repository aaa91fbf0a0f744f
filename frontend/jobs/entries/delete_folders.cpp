// Delete folders.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerDeleteFolders(Entry &entry) {
  entry.call("folders.delete")
      .fields("lines", {{"name", "name"}})
      .flag("fromRows", "arg_from_previous")
      .successCondition("limit_folders");
}
KTRC_JOB_ENTRY(DELETE_FOLDERS, lowerDeleteFolders);

} // namespace ktrc::frontend
