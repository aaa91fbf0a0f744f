// Requests through libcurl, for HTTP, SMTP and SFTP. One object makes them one after another, and keeps its
// connections open in between.
#pragma once

#include "runtime/base/function_ref.h"
#include "runtime/base/shared_library.h"
#include "runtime/network/network_settings.h"

#include <curl/curl.h>

#include <exception>
#include <memory>

/// libcurl's function of that name.
#define KTRC_CURL(name) KTRC_SHARED(::ktrc::libcurl, curl_##name)

namespace ktrc {

struct Scope;
class InputFile;

extern SharedLibrary libcurl;

/// What a request sends: the file, if one is named, or else the bytes.
struct Payload {
  std::string_view bytes;
  std::string path;
};

class Transfer {
public:
  using Sink = FunctionRef<void(std::string_view bytes)>;

  Transfer(const Scope &scope, NetworkSettings settings);
  Transfer(const Transfer &) = delete;
  ~Transfer();

  /// Starts a request, with no option left from the last. It may use only the listed protocols.
  void begin(const std::string &url, const char *protocols);
  void set(CURLoption option, long value);
  void set(CURLoption option, const std::string &value);
  void set(CURLoption option, const std::vector<std::string> &lines);
  void setObject(CURLoption option, void *object);
  /// Tells the payload's size through the option.
  void send(Payload payload, CURLoption sizeOption);
  /// Throws unless the whole exchange succeeds. Without a sink, what arrives is dropped.
  void perform(Sink sink = {});

  /// The code of the server's latest reply.
  long status() const;
  /// The lines of an HTTP reply's head, or of an SMTP dialogue.
  const std::vector<std::string> &replyLines() const { return lines; }
  /// The server, for messages. The rest of a URL may hold a password or a token.
  const std::string &server() const { return origin; }
  CURL *handle() const { return curl; }

  const NetworkSettings settings;

private:
  struct Callbacks;
  using List = std::unique_ptr<curl_slist, void (*)(curl_slist *)>;

  const Scope &scope;
  CURL *curl;
  std::string origin;
  std::vector<List> lists;
  std::vector<std::string> lines;
  Sink sink;
  Payload payload;
  std::unique_ptr<InputFile> file;
  size_t sentBytes = 0;
  /// Whether the server has answered since the payload was last sent.
  bool wasAnswered = false;
  int64_t silenceLimit;
  int64_t lastActivity = 0;
  int64_t movedBytes = 0;
  /// What a callback threw, which must not unwind through libcurl.
  std::exception_ptr thrown;
  char reason[CURL_ERROR_SIZE] = {};
};

/// Leaves only letters, digits and `-._~` as they are.
std::string percentEncoded(std::string_view bytes);
/// `scheme://host:port`. Throws if the host is empty or more than a name or an address.
std::string serverUrl(std::string_view scheme, std::string_view host, int64_t port);
/// Throws if the text could end the line that it is written into.
void requireOneLine(std::string_view text, std::string_view what);

} // namespace ktrc
