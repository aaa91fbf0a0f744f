#include "frontend/steps/network/http_call.h"

#include "frontend/lowering/encodings.h"
#include "frontend/lowering/values.h"
#include "frontend/network/servers.h"

namespace ktrc::frontend {

HttpCall::HttpCall(StageBuilder &b) : body(b.null(Type::String)), b(b) {
  linkCurl(b.step.project());
  // A reply names its own encoding.
  linkAllEncodings(b.step.project());
  // Some versions of Spoon write the password twice.
  b.step.settings().ignore({"httpPassword"});
  copyTexts(b.step.settings(),
            {{"user", "httpLogin"},
             {"password", "httpPassword"},
             {"proxyHost", "proxyHost"},
             {"proxyPort", "proxyPort"},
             {"connectTimeout", "connectionTimeout"},
             {"silenceTimeout", "socketTimeout"}},
            settings);
  // Some files have the tag twice. Kettle reads the first.
  for (const Setting &password : b.step.settings().all("httpPassword"))
    password.ignore();
  b.step.settings().ignore({"url", "urlField", "closeIdleConnectionsTime"});
}

void HttpCall::addPart(std::string_view place, const Setting &name, const Setting &field) {
  parts.add(Attr::dict({{"place", place}, {"name", name.text()}}));
  values.push_back(valueAs(b, b.field(field), Type::String));
}

void HttpCall::finish(ir::Ref method) {
  Step &step = b.step;
  settings.set("parts", parts);
  ir::Ref client = b.once([&] { return b.call("http.client", {b.currentStep(), b.settings(settings)}); });
  ir::Ref url = step["urlInField"].flag() ? valueAs(b, b.field(step["urlField"]), Type::String)
                                          : b.expanded(step["url"].text());
  values.insert(values.begin(), {client, url, method, body});
  ir::Ref reply = b.call("http.call", values);
  for (auto [tag, builtin] : TagNames{{"name", "http.body"},
                                      {"code", "http.status"},
                                      {"response_time", "http.millis"},
                                      {"response_header", "http.headers"}})
    if (std::string name = step.resolved(step["result"][tag]); !name.empty()) {
      ir::Ref value = b.call(builtin, {reply});
      b.row.add(step.newField(name, b.typeOf(value)), value);
    }
}

} // namespace ktrc::frontend
