// Mail. Its server, addresses and texts are fields.
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"
#include "frontend/network/servers.h"

namespace ktrc::frontend {

static void lowerMail(Step &step) {
  Attr settings = readMailOptions(step.project(), step.settings());
  copyTexts(step.settings(),
            {{"source", "sourcefilefoldername"},
             {"wildcard", "sourcewildcard"},
             {"zipAboveMegabytes", "zip_limit_size"}},
            settings);
  settings.set("subfolders", step["include_subfolders"].flag());
  // Kettle attaches the files whatever `include_files` says.
  step.settings().ignore({"include_files", "dynamicFieldname", "dynamicWildcard", "dynamicZipFilename",
                          "attachContentField", "attachContentFileNameField"});
  step.transform("MAIL001", [&](StageBuilder &b) {
    Attr fields = Attr::dict({});
    std::vector<ir::Ref> values;
    auto takeFields = [&](TagNames names) {
      for (auto [key, tag] : names)
        if (!step[tag].text().empty()) {
          fields.set(key, values.size());
          Field field = b.field(step[tag]);
          bool isBinary = key == "content" && field.meta.type == Type::Binary;
          values.push_back(valueAs(b, field, isBinary ? Type::Binary : Type::String));
        }
    };
    takeFields(mailTexts);
    if (step["use_auth"].flag())
      takeFields({{"user", "auth_user"}, {"password", "auth_password"}});
    if (step["isFilenameDynamic"].flag()) {
      settings.set("source", "").set("wildcard", "");
      takeFields({{"source", "dynamicFieldname"}, {"wildcard", "dynamicWildcard"}});
    }
    if (step["zipFilenameDynamic"].flag())
      takeFields({{"zipName", "dynamicZipFilename"}});
    if (step["attachContentFromField"].flag())
      takeFields({{"content", "attachContentField"}, {"contentName", "attachContentFileNameField"}});
    settings.set("fields", fields);
    values.insert(values.begin(),
                  b.once([&] { return b.call("mail.client", {b.currentStep(), b.settings(settings)}); }));
    b.call("mail.send_row", values);
  });
}
KTRC_STEP(Mail, lowerMail);

} // namespace ktrc::frontend
