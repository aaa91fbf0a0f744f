#include "runtime/network/transfer.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/engine/scope.h"
#include "runtime/io/folder.h"
#include "runtime/io/input_file.h"

#include <chrono>

namespace ktrc {

SharedLibrary libcurl("libcurl.so.4");

static int64_t steadyMillis() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

template <class T>
static void setOption(CURL *curl, CURLoption option, T value) {
  if (CURLcode code = KTRC_CURL(easy_setopt)(curl, option, value))
    fail("libcurl refuses option {}: {}", static_cast<int>(option), KTRC_CURL(easy_strerror)(code));
}

static std::string originOf(std::string_view url) {
  size_t scheme = url.find("://"), start = scheme == url.npos ? 0 : scheme + 3;
  std::string_view authority = url.substr(start, url.find_first_of("/?#", start) - start);
  return fmt::format("{}{}", url.substr(0, start), authority.substr(authority.rfind('@') + 1));
}

struct Transfer::Callbacks {
  static size_t guarded(Transfer &transfer, size_t abortCode, FunctionRef<size_t()> code) {
    try {
      return code();
    } catch (...) {
      transfer.thrown = std::current_exception();
      return abortCode;
    }
  }

  static size_t write(char *data, size_t, size_t size, Transfer *transfer) {
    return guarded(*transfer, 0, [&] {
      if (transfer->sink)
        transfer->sink({data, size});
      return size;
    });
  }

  static size_t takeLine(char *data, size_t, size_t size, Transfer *transfer) {
    std::string_view line = trimAscii({data, size});
    if (line.starts_with("HTTP/"))
      transfer->lines.clear();
    if (!line.empty())
      transfer->lines.emplace_back(line);
    transfer->wasAnswered = true;
    transfer->lastActivity = steadyMillis();
    return size;
  }

  static size_t read(char *buffer, size_t, size_t capacity, Transfer *transfer) {
    return guarded(*transfer, CURL_READFUNC_ABORT, [&] {
      size_t size = transfer->file ? transfer->file->read(buffer, capacity)
                                   : transfer->payload.bytes.copy(buffer, capacity, transfer->sentBytes);
      transfer->sentBytes += size;
      return size;
    });
  }

  /// A payload is sent again when the server asks for a login, but not when it hangs up: it may have acted.
  static int rewind(Transfer *transfer, curl_off_t offset, int) {
    if (!std::exchange(transfer->wasAnswered, false))
      return CURL_SEEKFUNC_FAIL;
    return static_cast<int>(guarded(*transfer, CURL_SEEKFUNC_FAIL, [&] {
      transfer->sentBytes = offset;
      if (transfer->file)
        transfer->file->seek(offset);
      return CURL_SEEKFUNC_OK;
    }));
  }

  static int watch(Transfer *transfer, curl_off_t, curl_off_t received, curl_off_t, curl_off_t sent) {
    return static_cast<int>(guarded(*transfer, 1, [&] {
      if (transfer->scope.isStopped())
        throw Error("stopped", Severity::Fatal);
      if (std::exchange(transfer->movedBytes, received + sent) != received + sent)
        transfer->lastActivity = steadyMillis();
      else if (steadyMillis() - transfer->lastActivity > transfer->silenceLimit)
        fail("{} has been silent for {} ms", transfer->origin, transfer->silenceLimit);
      return 0;
    }));
  }
};

Transfer::Transfer(const Scope &scope, NetworkSettings settings)
    : settings(settings), scope(scope), silenceLimit(settings.silenceTimeout()) {
  static const CURLcode started = KTRC_CURL(global_init)(CURL_GLOBAL_DEFAULT);
  if (started != CURLE_OK || !(curl = KTRC_CURL(easy_init)()))
    fail("libcurl cannot start");
}

Transfer::~Transfer() {
  // Saying goodbye to a server must not call back into a run that has ended.
  KTRC_CURL(easy_setopt)(curl, CURLOPT_NOPROGRESS, 1L);
  KTRC_CURL(easy_cleanup)(curl);
}

void Transfer::begin(const std::string &url, const char *protocols) {
  KTRC_CURL(easy_reset)(curl);
  lists.clear();
  lines.clear();
  requireOneLine(url, "the URL");
  origin = originOf(url);
  set(CURLOPT_URL, url);
  set(CURLOPT_PROTOCOLS_STR, protocols);
  set(CURLOPT_REDIR_PROTOCOLS_STR, protocols);
  // Like Java, take no proxy from the environment.
  set(CURLOPT_PROXY, "");
  set(CURLOPT_NOPROXY, "");
  set(CURLOPT_NOSIGNAL, 1);
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_CONNECTTIMEOUT_MS, settings.connectTimeout());
  if (std::string authorities = settings.authoritiesFile(); !authorities.empty())
    set(CURLOPT_CAINFO, authorities);
  setOption(curl, CURLOPT_ERRORBUFFER, reason);
  setOption(curl, CURLOPT_WRITEFUNCTION, Callbacks::write);
  setOption(curl, CURLOPT_HEADERFUNCTION, Callbacks::takeLine);
  setOption(curl, CURLOPT_XFERINFOFUNCTION, Callbacks::watch);
  for (CURLoption option : {CURLOPT_WRITEDATA, CURLOPT_HEADERDATA, CURLOPT_XFERINFODATA})
    setObject(option, this);
}

void Transfer::set(CURLoption option, long value) { setOption(curl, option, value); }
void Transfer::set(CURLoption option, const std::string &value) { setOption(curl, option, value.c_str()); }
void Transfer::setObject(CURLoption option, void *object) { setOption(curl, option, object); }

void Transfer::set(CURLoption option, const std::vector<std::string> &items) {
  curl_slist *list = nullptr;
  for (const std::string &item : items)
    list = KTRC_CURL(slist_append)(list, item.c_str());
  lists.emplace_back(list, KTRC_CURL(slist_free_all));
  setObject(option, list);
}

void Transfer::send(Payload given, CURLoption sizeOption) {
  payload = std::move(given);
  sentBytes = 0;
  file = payload.path.empty() ? nullptr : std::make_unique<InputFile>(payload.path);
  curl_off_t size = file ? statusOf(payload.path).value_or(FileStatus()).size : std::ssize(payload.bytes);
  setOption(curl, sizeOption, size);
  setOption(curl, CURLOPT_READFUNCTION, Callbacks::read);
  setOption(curl, CURLOPT_SEEKFUNCTION, Callbacks::rewind);
  setObject(CURLOPT_READDATA, this);
  setObject(CURLOPT_SEEKDATA, this);
}

void Transfer::perform(Sink given) {
  sink = given;
  wasAnswered = false;
  lastActivity = steadyMillis();
  CURLcode code = KTRC_CURL(easy_perform)(curl);
  file.reset();
  if (thrown)
    std::rethrow_exception(std::exchange(thrown, nullptr));
  if (code == CURLE_OK)
    return;
  std::string cause = *reason ? reason : KTRC_CURL(easy_strerror)(code);
  if (code == CURLE_SEND_FAIL_REWIND)
    cause = "the connection was closed without a reply";
  else if (code == CURLE_PEER_FAILED_VERIFICATION)
    cause += origin.starts_with("sftp:") ? "; add the server's key to ~/.ssh/known_hosts or KTRC_KNOWN_HOSTS"
                                         : "; KTRC_CA_FILE can name a certificate to trust";
  else if (origin.starts_with("smtp"))
    for (const std::string &line : lines)
      if (line.starts_with('4') || line.starts_with('5'))
        cause = line;
  fail("the request to {} failed: {}", origin, cause);
}

long Transfer::status() const {
  long code = 0;
  KTRC_CURL(easy_getinfo)(curl, CURLINFO_RESPONSE_CODE, &code);
  return code;
}

std::string percentEncoded(std::string_view bytes) {
  if (bytes.empty())
    return {};
  std::unique_ptr<char, void (*)(void *)> encoded(
      KTRC_CURL(easy_escape)(nullptr, bytes.data(), static_cast<int>(bytes.size())), KTRC_CURL(free));
  if (!encoded)
    fail("a value of {} bytes is too long for a URL or a form", bytes.size());
  return encoded.get();
}

std::string serverUrl(std::string_view scheme, std::string_view host, int64_t port) {
  host = trimAscii(host);
  if (host.empty() || host.find_first_of("/@?# \\") != host.npos)
    fail("'{}' is not the name of a server", host);
  bool isBareIpv6 = host.find(':') != host.npos && !host.starts_with('[');
  return fmt::format("{}://{}:{}", scheme, isBareIpv6 ? fmt::format("[{}]", host) : std::string(host), port);
}

void requireOneLine(std::string_view text, std::string_view what) {
  if (text.find_first_of(std::string_view("\r\n\0", 3)) != text.npos)
    fail("{} holds a line break or a null character", what);
}

} // namespace ktrc
