// JDBC URLs, as generic connections and simple-jndi hold them.
#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/base/split.h"
#include "runtime/database/connection_settings.h"
#include "runtime/digest/hex.h"

namespace ktrc::db {

static std::string percentDecoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    bool isEscape = text[i] == '%' && i + 2 < text.size() && hexDigitValue(text[i + 1]) >= 0 &&
                    hexDigitValue(text[i + 2]) >= 0;
    decoded +=
        isEscape ? static_cast<char>(hexDigitValue(text[i + 1]) * 16 + hexDigitValue(text[i + 2])) : text[i];
    i += isEscape ? 2 : 0;
  }
  return decoded;
}

/// Takes the options off the end.
static void takeOptions(ConnectionSettings &settings, std::string_view &rest, char first,
                        std::string_view between) {
  size_t start = rest.find(first);
  if (start == rest.npos)
    return;
  for (std::string_view pair : splitAtAny(rest.substr(start + 1), between)) {
    size_t equals = std::min(pair.find('='), pair.size());
    std::string_view value = pair.substr(std::min(equals + 1, pair.size()));
    settings.options.push_back({std::string(trimAscii(pair.substr(0, equals))),
                                first == '?' ? percentDecoded(value) : std::string(value)});
  }
  rest = rest.substr(0, start);
}

/// `host:port`, or several with commas between.
static void takeServers(ConnectionSettings &settings, std::string_view servers) {
  if (servers.empty())
    return;
  settings.host = settings.port = "";
  for (std::string_view server : splitAtAny(servers, ",")) {
    size_t colon = server.ends_with(']') ? server.npos : server.rfind(':');
    std::string_view host = server.substr(0, colon), comma = settings.host.empty() ? "" : ",";
    (settings.port += comma) += colon == server.npos ? "" : server.substr(colon + 1);
    (settings.host += comma) += host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
  }
}

/// `thin:user/password@host:port:sid`, `@//host:port/service`, `@alias` or `@(DESCRIPTION=...)`. As in
/// Kettle's own settings, a service's name keeps its slash.
static void takeOracleAddress(ConnectionSettings &settings, std::string_view rest) {
  size_t at = rest.rfind('@'), start = rest.find(':') + 1;
  if (size_t slash = rest.find('/'); at != rest.npos && slash < at) {
    settings.options.push_back({"user", std::string(rest.substr(start, slash - start))});
    settings.options.push_back({"password", std::string(rest.substr(slash + 1, at - slash - 1))});
  }
  rest.remove_prefix(at + 1);
  rest.remove_prefix(rest.starts_with("//") ? 2 : 0);
  size_t cut = rest.find('/') != rest.npos ? rest.find('/') : rest.rfind(':');
  if (rest.starts_with('(') || cut == rest.npos)
    cut = 0;
  takeServers(settings, rest.substr(0, cut));
  settings.database = rest.substr(cut);
}

void applyJdbcUrl(ConnectionSettings &settings, std::string_view url) {
  std::string_view rest = trimAscii(url);
  auto dropWord = [&] { rest.remove_prefix(rest.find(':') + 1); };
  settings.dialect = dialectOfUrl(rest);
  // The rest of the URL may hold a password.
  if (!settings.dialect)
    fail("ktrc has no driver for URLs that start with '{}'", rest.substr(0, rest.find_first_of(":/;?@", 5)));
  dropWord();
  if (asciiLower(rest).starts_with("mariadb:"))
    settings.options.push_back({"zeroDateTimeBehavior", "convertToNull"});
  if (asciiLower(rest).starts_with("jtds:"))
    dropWord();
  dropWord();

  Family family = settings.dialect->family;
  if (family == Family::Oracle)
    return takeOracleAddress(settings, rest);
  settings.isOdbc = family == Family::Other;
  if (family == Family::SqlServer || (settings.isOdbc && rest.find('=') > rest.find(';')))
    takeOptions(settings, rest, ';', ";");
  else if (!settings.isOdbc)
    takeOptions(settings, rest, '?', "&");
  if (family != Family::Sqlite && !settings.isOdbc && rest.starts_with("//")) {
    size_t slash = std::min(rest.find('/', 2), rest.size());
    takeServers(settings, rest.substr(2, slash - 2));
    rest.remove_prefix(std::min(slash + 1, rest.size()));
  }
  settings.database = rest;
}

} // namespace ktrc::db
