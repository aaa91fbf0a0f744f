// SFTP put.
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"
#include "frontend/network/servers.h"

namespace ktrc::frontend {

static void lowerSftpPut(Step &step) {
  Attr settings = readSftpPut(step.project(), step.settings());
  step.settings().ignore({"remoteFilenameFieldName", "destinationfolderFieldName"});
  step.transform("SFTPPUT001", [&](StageBuilder &b) {
    auto text = [&](std::string_view tag) { return valueAs(b, b.field(step[tag]), Type::String); };
    ir::Ref client = b.once([&] { return b.call("sftp.client", {b.currentStep(), b.settings(settings)}); });
    ir::Ref folder = text("remoteDirectoryFieldName");
    if (step["inputIsStream"].flag())
      b.call("sftp.put_content", {client, valueAs(b, b.field(step["sourceFileFieldName"]), Type::Binary),
                                  folder, text("remoteFilenameFieldName")});
    else
      b.call("sftp.put_file",
             {client, text("sourceFileFieldName"), folder,
              settings["afterwards"].text() == "move" ? text("destinationfolderFieldName") : b.string("")});
  });
}
KTRC_STEP(SFTPPut, lowerSftpPut);

} // namespace ktrc::frontend
