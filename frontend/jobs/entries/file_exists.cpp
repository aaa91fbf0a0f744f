// File exists.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerFileExists(Entry &entry) {
  entry.call("files.exist").set("lines", Attr::list({Attr::dict({{"name", entry["filename"].text()}})}));
}
KTRC_JOB_ENTRY(FILE_EXISTS, lowerFileExists);

} // namespace ktrc::frontend
