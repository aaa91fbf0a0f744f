// Write to file.
#include "frontend/jobs/entry.h"
#include "frontend/lowering/encodings.h"

namespace ktrc::frontend {

static void lowerWriteToFile(Entry &entry) {
  entry.call("file.write")
      .text("file", "filename")
      .text("content", "content")
      .flag("createFolder", "createParentFolder")
      .flag("append", "appendFile")
      .set("encoding", readEncoding(entry.project, entry["encoding"]));
}
KTRC_JOB_ENTRY(WRITE_TO_FILE, lowerWriteToFile);

} // namespace ktrc::frontend
