// Check if a folder is empty.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerFolderIsEmpty(Entry &entry) {
  entry.call("folder.is_empty").text("folder", "foldername").flag("subfolders", "include_subfolders");
  entry["wildcard"].ignore();
  if (entry["specify_wildcard"].flag())
    entry.text("wildcard", "wildcard");
}
KTRC_JOB_ENTRY(FOLDER_IS_EMPTY, lowerFolderIsEmpty);

} // namespace ktrc::frontend
