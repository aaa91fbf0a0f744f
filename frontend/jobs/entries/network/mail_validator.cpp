// Mail validator.
#include "frontend/jobs/entry.h"
#include "frontend/network/servers.h"

namespace ktrc::frontend {

static void lowerMailValidator(Entry &entry) {
  refuseSmtpCheck(entry.element);
  entry.call("mail.validate").text("addresses", "emailAddress");
}
KTRC_JOB_ENTRY(MAIL_VALIDATOR, lowerMailValidator);

} // namespace ktrc::frontend
