// Check if webservice is available.
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"
#include "frontend/network/servers.h"

namespace ktrc::frontend {

static void lowerWebServiceAvailable(Step &step) {
  Attr settings = readAvailabilityCheck(step.project(), step.settings());
  step.transform("WebServiceAvailable001", [&](StageBuilder &b) {
    ir::Ref client = b.once([&] { return b.call("http.client", {b.currentStep(), b.settings(settings)}); });
    ir::Ref url = valueAs(b, b.field(step["urlField"]), Type::String);
    b.row.add(step.newField(step.resolved(step["resultfieldname"]), Type::Boolean),
              b.call("http.is_available", {client, url}));
  });
}
KTRC_STEP(WebServiceAvailable, lowerWebServiceAvailable);

} // namespace ktrc::frontend
