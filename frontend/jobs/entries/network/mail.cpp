// Mail.
#include "frontend/jobs/entry.h"
#include "frontend/network/servers.h"

namespace ktrc::frontend {

static void lowerMail(Entry &entry) {
  entry.lowered.settings = readMailOptions(entry.project, entry.element);
  copyTexts(entry.element, mailTexts, entry.lowered.settings);
  if (entry["use_auth"].flag())
    entry.text("user", "auth_user").text("password", "auth_password");
  Attr types = Attr::list();
  for (const Setting &type : entry["filetypes"].all("filetype"))
    types.add(type.text());
  entry.call("mail.send").set("fileTypes", entry["include_files"].flag() ? types : Attr::list());
}
KTRC_JOB_ENTRY(MAIL, lowerMail);

} // namespace ktrc::frontend
