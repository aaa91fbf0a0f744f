// HTTP POST. Its body is the request entity, or else the query parameters, or else the body parameters.
#include "frontend/lowering/encodings.h"
#include "frontend/lowering/values.h"
#include "frontend/steps/network/http_call.h"

namespace ktrc::frontend {

static void lowerHttpPost(Step &step) {
  std::string encoding = readEncoding(step.project(), step["encoding"]);
  bool hasEntity = !step["requestEntity"].text().empty();
  std::vector<Setting> queries = step["lookup"].all("query");
  step.transform("HTTPPOST001", [&](StageBuilder &b) {
    HttpCall call(b);
    call.settings.set("failsUnauthorized", true)
        .set("contentType", encoding.empty() ? "text/xml" : "text/xml; " + encoding)
        .set("bodyEncoding", encoding)
        .set("formEncoding", queries.empty() && !encoding.empty() ? encoding : "ISO-8859-1")
        .set("bodyIsFile", step["postafile"].flag() && hasEntity);
    auto addToForm = [&](const Setting &parameter, bool isReplaced) {
      if (!isReplaced)
        return call.addPart("form", parameter["parameter"], parameter["name"]);
      parameter.ignore();
      parameter.warning("unused-setting",
                        "has a parameter that is not sent, since the body comes from elsewhere");
    };
    for (const Setting &argument : step["lookup"].all("arg"))
      if (argument["header"].flag())
        call.addPart("header", argument["parameter"], argument["name"]);
      else
        addToForm(argument, hasEntity || !queries.empty());
    for (const Setting &query : queries)
      addToForm(query, hasEntity);
    if (hasEntity)
      call.body = valueAs(b, b.field(step["requestEntity"]), Type::String);
    call.finish(b.string("POST"));
  });
}
KTRC_STEP(HTTPPOST, lowerHttpPost);

} // namespace ktrc::frontend
