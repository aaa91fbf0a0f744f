// Display msgbox info. Outside Spoon it shows nothing.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerMessageBox(Entry &entry) {
  entry.call("flow.succeed").keepErrors().element.ignore({"bodymessage", "titremessage"});
}
KTRC_JOB_ENTRY(MSGBOX_INFO, lowerMessageBox);

} // namespace ktrc::frontend
