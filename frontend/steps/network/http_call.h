// What the REST client, HTTP client and HTTP POST steps share: one request for each row.
#pragma once

#include "frontend/lowering/step.h"
#include "runtime/base/attr.h"

namespace ktrc::frontend {

class HttpCall {
public:
  /// Reads the login, the proxy and the time-outs.
  explicit HttpCall(StageBuilder &b);

  /// Sends a field as a "header", or as a parameter of the "query", the "matrix" or the "form".
  void addPart(std::string_view place, const Setting &name, const Setting &field);
  /// Makes the request, and adds the result's fields to the row.
  void finish(ir::Ref method);

  Attr settings = Attr::dict({});
  ir::Ref body;

private:
  StageBuilder &b;
  Attr parts = Attr::list();
  std::vector<ir::Ref> values;
};

} // namespace ktrc::frontend
