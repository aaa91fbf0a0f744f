// Put a file with SFTP.
#include "frontend/jobs/entry.h"
#include "frontend/network/servers.h"

namespace ktrc::frontend {

static void lowerSftpPut(Entry &entry) {
  entry.lowered.settings = readSftpPut(entry.project, entry.element);
  entry.call("sftp.put")
      .text("remoteFolder", "sftpdirectory")
      .text("localFolder", "localdirectory")
      .text("wildcard", "wildcard")
      .text("doneFolder", "destinationfolder")
      .flag("fromRows", "copyprevious")
      .flag("fromResultFiles", "copypreviousfiles")
      .flag("mayBeEmpty", "successWhenNoFile");
}
KTRC_JOB_ENTRY(SFTPPUT, lowerSftpPut);

} // namespace ktrc::frontend
