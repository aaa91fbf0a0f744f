// Get a file with SFTP.
#include "frontend/jobs/entry.h"
#include "frontend/network/servers.h"

namespace ktrc::frontend {

static void lowerSftpGet(Entry &entry) {
  entry.lowered.settings = readSftpServer(entry.project, entry.element);
  entry.call("sftp.get")
      .text("remoteFolder", "sftpdirectory")
      .text("localFolder", "targetdirectory")
      .text("wildcard", "wildcard")
      .flag("remove", "remove")
      .flag("addToResult", "isaddresult", true)
      .flag("createFolder", "createtargetfolder")
      .flag("fromRows", "copyprevious");
}
KTRC_JOB_ENTRY(SFTP, lowerSftpGet);

} // namespace ktrc::frontend
