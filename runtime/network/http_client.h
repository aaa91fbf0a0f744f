// HTTP and HTTPS, for steps and entries. The settings give the login, the proxy and the time-outs.
#pragma once

#include "runtime/network/transfer.h"

#include <optional>

namespace ktrc {

struct HttpRequest {
  /// Throws for a name or value that would be more than one header.
  void addHeader(std::string_view name, std::string_view value);
  bool hasHeader(std::string_view name) const;

  std::string url;
  std::string method = "GET";
  std::vector<std::string> headers;
  /// Only POST, PUT and PATCH send it.
  Payload body;
  /// Applies unless a header gives one.
  std::string contentType;
};

class HttpClient : public Transfer {
public:
  using Transfer::Transfer;

  /// Throws unless a whole reply arrives, of whatever status.
  void exchange(HttpRequest request, Sink sink = {});
  /// Throws unless a GET of the URL succeeds.
  void requireAvailable(std::string_view url);

private:
  void chooseLoginAndProxy();
};

} // namespace ktrc
