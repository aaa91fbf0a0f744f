// HTTP client.
#include "frontend/lowering/encodings.h"
#include "frontend/steps/network/http_call.h"

namespace ktrc::frontend {

static void lowerHttpGet(Step &step) {
  step.transform("HTTP001", [&](StageBuilder &b) {
    HttpCall call(b);
    call.settings.set("failsUnauthorized", true)
        .set("replyEncoding", readEncoding(step.project(), step["encoding"]));
    for (const Setting &argument : step["lookup"].all("arg"))
      call.addPart("query", argument["parameter"], argument["name"]);
    for (const Setting &header : step["lookup"].all("header"))
      call.addPart("header", header["parameter"], header["name"]);
    call.finish(b.string("GET"));
  });
}
KTRC_STEP(HTTP, lowerHttpGet);

} // namespace ktrc::frontend
