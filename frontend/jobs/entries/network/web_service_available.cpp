// Check webservice availability.
#include "frontend/jobs/entry.h"
#include "frontend/network/servers.h"

namespace ktrc::frontend {

static void lowerWebServiceAvailable(Entry &entry) {
  entry.lowered.settings = readAvailabilityCheck(entry.project, entry.element);
  entry.call("http.available").text("url", "url");
}
KTRC_JOB_ENTRY(WEBSERVICE_AVAILABLE, lowerWebServiceAvailable);

} // namespace ktrc::frontend
