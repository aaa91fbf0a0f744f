// Built-ins that make an HTTP request for a row. The settings' `parts` say where each of its values goes.
#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/encoding/encoding.h"
#include "runtime/io/path.h"
#include "runtime/json/scanner.h"
#include "runtime/network/http_client.h"
#include "runtime/network/step_client.h"

#include <algorithm>
#include <chrono>

namespace ktrc {
namespace {

using HttpStep = StepClient<HttpClient>;

struct Reply {
  Str body;
  int64_t status;
  int64_t millis;
  /// In order of arrival, each with all of its values.
  std::vector<std::pair<std::string, std::vector<std::string>>> headers;
};

void addParts(Arena &arena, const NetworkSettings &settings, std::span<const Value> values,
              HttpRequest &request, std::string &form) {
  std::string url = request.url.substr(0, request.url.find('#'));
  size_t mark = std::min(url.find('?'), url.size());
  std::string query = url.substr(std::min(mark + 1, url.size()));
  url.resize(mark);
  for (size_t i = 0; i < values.size(); ++i) {
    NetworkSettings part{settings["parts"].items()[i], settings.variables};
    const std::string &place = part["place"].text();
    if (place == "header") {
      request.addHeader(part.text("name"), values[i].text());
      continue;
    }
    Encoding encoding = place == "form" ? Encoding::named(settings.text("formEncoding")) : Encoding::utf8();
    std::string &target = place == "form" ? form : place == "query" ? query : url;
    target += place == "matrix" ? ";" : target.empty() ? "" : "&";
    target += percentEncoded(encoding.encode(arena, arena.copy(part.text("name"))));
    if (!values[i].isNull())
      target += "=" + percentEncoded(encoding.encode(arena, values[i].text()));
  }
  request.url = query.empty() ? url : url + "?" + query;
}

void readHeaders(const HttpClient &client, Reply &reply) {
  for (std::string_view line : client.replyLines()) {
    size_t colon = line.find(':');
    if (colon == line.npos || line.starts_with("HTTP/"))
      continue;
    std::string name(line.substr(0, colon));
    auto found = std::ranges::find_if(reply.headers, [&](const auto &known) { return known.first == name; });
    if (found == reply.headers.end())
      found = reply.headers.insert(found, {name, {}});
    found->second.emplace_back(trimAscii(line.substr(colon + 1)));
  }
}

Encoding encodingOfReply(const HttpClient &client) {
  const char *given = nullptr;
  KTRC_CURL(easy_getinfo)(client.handle(), CURLINFO_CONTENT_TYPE, &given);
  std::string type = asciiLower(given ? given : ""), name = client.settings.text("replyEncoding");
  if (size_t start = type.find("charset="); start != type.npos) {
    start = type.find('=', start) + 1;
    name = type.substr(start, type.find(';', start) - start);
    std::erase_if(name, [](char c) { return c == '"' || c == ' '; });
  }
  return Encoding::named(!name.empty()                          ? name
                         : type.starts_with("application/json") ? "UTF-8"
                                                                : "ISO-8859-1");
}

Reply &call(Context &context, HttpStep &step, Value url, Value method, Value body,
            std::span<const Value> values) {
  Arena &arena = context.arena;
  HttpClient &client = step.client;
  HttpRequest request{.url = std::string(url.text()),
                      .method = std::string(method.text()),
                      .contentType = client.settings.text("contentType")};
  std::string form;
  addParts(arena, client.settings, values, request, form);
  if (step.tree["bodyIsFile"].flag())
    request.body.path = localPath(body.text());
  else if (!body.isNull())
    request.body.bytes = Encoding::named(client.settings.text("bodyEncoding")).encode(arena, body.text());
  else
    request.body.bytes = form;

  auto start = std::chrono::steady_clock::now();
  TextBuilder bytes = TextBuilder::start(arena, 256);
  client.exchange(std::move(request), [&](std::string_view piece) { bytes.append(arena, piece); });
  if (client.status() == 401 && step.tree["failsUnauthorized"].flag())
    fail("{} refuses the login, with status 401", client.server());

  auto &reply = arena.make<Reply>();
  reply.millis = (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
  reply.status = client.status();
  reply.body = encodingOfReply(client).decode(arena, bytes.finish(arena));
  readHeaders(client, reply);
  return reply;
}

Str bodyOf(const Reply &reply) noexcept { return reply.body; }
int64_t statusOf(const Reply &reply) noexcept { return reply.status; }
int64_t millisOf(const Reply &reply) noexcept { return reply.millis; }

/// A JSON object, in which a repeated header is an array.
Str headersOf(Context &context, const Reply &reply) {
  Arena &arena = context.arena;
  Encoding encoding = Encoding::named("ISO-8859-1");
  TextBuilder out = TextBuilder::start(arena, 256);
  auto append = [&](std::string_view before, std::string_view text) {
    out.append(arena, before);
    json::appendQuoted(arena, out, encoding.decode(arena, arena.copy(text)));
  };
  out.append(arena, '{');
  for (const auto &[name, values] : reply.headers) {
    append(out.size > 1 ? "," : "", name);
    for (size_t i = 0; i < values.size(); ++i)
      append(i > 0 ? "," : values.size() > 1 ? ":[" : ":", values[i]);
    out.append(arena, values.size() > 1 ? "]" : "");
  }
  out.append(arena, '}');
  return out.finish(arena);
}

bool isAvailable(HttpStep &step, Value url) {
  if (url.text().empty())
    fail("the URL is empty");
  try {
    step.client.requireAvailable(url.text());
    return true;
  } catch (const Error &error) {
    if (error.severity != Severity::Catchable)
      throw;
    return false;
  }
}

} // namespace

KTRC_BUILTIN(http_client, HttpStep::make, Reads);
KTRC_BUILTIN(http_call, call, Outside);
KTRC_BUILTIN(http_body, bodyOf, Reads);
KTRC_BUILTIN(http_status, statusOf, Reads);
KTRC_BUILTIN(http_millis, millisOf, Reads);
KTRC_BUILTIN(http_headers, headersOf, Reads);
KTRC_BUILTIN(http_is_available, isAvailable, Outside);

} // namespace ktrc
