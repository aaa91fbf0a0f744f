#include "runtime/network/http_client.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/io/wildcard.h"

#include <algorithm>

namespace ktrc {

void HttpRequest::addHeader(std::string_view name, std::string_view value) {
  name = trimAscii(name);
  if (name.empty() || std::ranges::any_of(name, [](char c) { return c <= ' ' || c == ':' || c == ';'; }))
    fail("'{}' is not the name of a header", name);
  value = trimAscii(value);
  requireOneLine(value, fmt::format("the header {}", name));
  // This is how libcurl is told to send an empty header.
  headers.push_back(value.empty() ? fmt::format("{};", name) : fmt::format("{}: {}", name, value));
}

bool HttpRequest::hasHeader(std::string_view name) const {
  return std::ranges::any_of(headers, [&](std::string_view header) {
    return equalsIgnoringAsciiCase(header.substr(0, header.find_first_of(":;")), name);
  });
}

void HttpClient::chooseLoginAndProxy() {
  std::string proxy = settings.text("proxyHost"), direct = settings.text("directHosts");
  std::string host = server().substr(server().find("://") + 3);
  if (!direct.empty() && Wildcard(direct).selects(host.substr(0, host.rfind(':'))))
    proxy.clear();
  if (!proxy.empty())
    set(CURLOPT_PROXY, serverUrl("http", proxy, settings.positive("proxyPort", 8080)));

  std::string user = settings.text("user");
  if (user.empty())
    return;
  std::string password = settings.password("password");
  if (!proxy.empty()) {
    set(CURLOPT_PROXYUSERNAME, user);
    set(CURLOPT_PROXYPASSWORD, password);
    set(CURLOPT_PROXYAUTH, CURLAUTH_BASIC | CURLAUTH_DIGEST | CURLAUTH_NTLM);
  }
  set(CURLOPT_USERNAME, user);
  set(CURLOPT_PASSWORD, password);
  // Behind a proxy, the login may be the proxy's, so the server gets it only by asking.
  bool isOffered = settings["offersLogin"].flag() && proxy.empty();
  set(CURLOPT_HTTPAUTH, isOffered ? CURLAUTH_BASIC : CURLAUTH_BASIC | CURLAUTH_DIGEST | CURLAUTH_NTLM);
}

void HttpClient::exchange(HttpRequest request, Sink sink) {
  std::string url(trimAscii(request.url)), lower = asciiLower(url);
  if (!lower.starts_with("http://") && !lower.starts_with("https://"))
    fail("the URL starts with '{}', and not with http:// or https://",
         url.substr(0, url.find_first_of(":?")));
  begin(url, "http,https");
  chooseLoginAndProxy();
  set(CURLOPT_USERAGENT, "ktrc");
  set(CURLOPT_ACCEPT_ENCODING, "gzip,deflate");

  const std::string &method = request.method;
  if (method == "GET" || method == "HEAD") {
    set(CURLOPT_NOBODY, method == "HEAD");
    set(CURLOPT_FOLLOWLOCATION, 1);
    set(CURLOPT_MAXREDIRS, 50);
  } else if (method == "POST" || method == "PUT" || method == "PATCH") {
    set(CURLOPT_POST, 1);
    send(request.body, CURLOPT_POSTFIELDSIZE_LARGE);
    if (!request.hasHeader("Content-Type"))
      request.addHeader("Content-Type", request.contentType);
    request.headers.emplace_back("Expect:");
  } else if (method != "DELETE" && method != "OPTIONS") {
    fail("'{}' is not an HTTP method", method);
  }
  set(CURLOPT_CUSTOMREQUEST, method);
  set(CURLOPT_HTTPHEADER, request.headers);
  perform(sink);
}

void HttpClient::requireAvailable(std::string_view url) {
  exchange({.url = std::string(url)});
  if (status() >= 400)
    fail("{} answers with status {}", server(), status());
}

} // namespace ktrc
