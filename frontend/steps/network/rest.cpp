// REST client.
#include "frontend/lowering/values.h"
#include "frontend/steps/network/http_call.h"

namespace ktrc::frontend {

static std::string_view readContentType(const Setting &setting) {
  constexpr std::string_view types[] = {"text/plain",
                                        "application/xml",
                                        "application/json",
                                        "application/octet-stream",
                                        "application/xhtml+xml",
                                        "application/x-www-form-urlencoded",
                                        "application/atom+xml",
                                        "application/svg+xml",
                                        "text/xml"};
  return types[setting.choice({"TEXT PLAIN", "XML", "JSON", "OCTET STREAM", "XHTML", "FORM URLENCODED",
                               "ATOM XML", "SVG XML", "TEXT XML"})];
}

static void lowerRest(Step &step) {
  // The login is always sent with the first request. The stores' passwords matter only with their files.
  step.settings().ignore(
      {"preemptive", "trustStorePassword", "keyStorePassword", "methodFieldName", "bodyField"});
  std::string method = step["method"].text();
  bool isDynamic = step["dynamicMethod"].flag();
  bool onlyReads = !isDynamic && (method == "GET" || method == "HEAD" || method == "OPTIONS");
  step.transform("Rest001", [&](StageBuilder &b) {
    HttpCall call(b);
    call.settings.set("contentType", readContentType(step["applicationType"]))
        .set("offersLogin", true)
        .set("bodyEncoding", "UTF-8")
        .set("replyEncoding", "UTF-8");
    for (const Setting &header : step["headers"].all("header"))
      call.addPart("header", header["name"], header["field"]);
    auto addParameters = [&](std::string_view place, const std::vector<Setting> &parameters) {
      for (const Setting &parameter : parameters)
        if (onlyReads) {
          parameter.ignore();
          parameter.warning("unused-setting",
                            "has a parameter, which Kettle 9.1 does not send with " + method);
        } else {
          call.addPart(place, parameter["name"], parameter["field"]);
        }
    };
    addParameters("matrix", step["matrixParameters"].all("matrixParameter"));
    addParameters("query", step["parameters"].all("parameter"));
    if (!onlyReads && (isDynamic || method != "DELETE") && !step["bodyField"].text().empty())
      call.body = valueAs(b, b.field(step["bodyField"]), Type::String);
    call.finish(isDynamic ? valueAs(b, b.field(step["methodFieldName"]), Type::String) : b.expanded(method));
  });
}
KTRC_STEP(Rest, lowerRest);

} // namespace ktrc::frontend
