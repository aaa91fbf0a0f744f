// Built-ins that put a file, or a field's content, on an SFTP server for each row.
#include "runtime/io/path.h"
#include "runtime/network/sftp_client.h"
#include "runtime/network/step_client.h"

namespace ktrc {
namespace {

using SftpStep = StepClient<SftpClient>;

void putFile(SftpStep &sftp, Value source, Value folder, Value doneFolder) {
  std::string path = localPath(source.text());
  if (sftp.client.putFile(path, std::string(folder.text()), std::string(doneFolder.text())) &&
      sftp.tree["addToResult"].flag())
    sftp.step.scope->addResultFile(path, sftp.step.name);
}

void putContent(SftpStep &sftp, Value content, Value folder, Value name) {
  sftp.client.put({.bytes = content.text()}, std::string(folder.text()), std::string(name.text()));
}

} // namespace

KTRC_BUILTIN(sftp_client, SftpStep::make, Reads);
KTRC_BUILTIN(sftp_put_file, putFile, Outside);
KTRC_BUILTIN(sftp_put_content, putContent, Outside);

} // namespace ktrc
