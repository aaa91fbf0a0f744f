// Checks if files exist.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerFilesExist(Entry &entry) {
  entry.call("files.exist").fields("lines", {{"name", "name"}}).set("mayCountErrors", true);
  // Kettle stores it, but never reads it.
  entry["filename"].ignore();
}
KTRC_JOB_ENTRY(FILES_EXIST, lowerFilesExist);

} // namespace ktrc::frontend
