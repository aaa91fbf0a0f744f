// MySQL and MariaDB: connecting, errors and column types.
#include "runtime/base/ascii.h"
#include "runtime/database/cells.h"
#include "runtime/database/drivers/mysql.h"

#include <mariadb/errmsg.h>
#include <mariadb/mysqld_error.h>

namespace ktrc::db::mysql {

SharedLibrary libmariadb("libmariadb.so.3");

Error errorOf(unsigned number, const char *message) {
  bool isFatal = (number >= CR_MIN_ERROR && number <= CR_MAX_ERROR) || number == ER_LOCK_DEADLOCK ||
                 number == ER_CONNECTION_KILLED || number == ER_QUERY_INTERRUPTED ||
                 number == ER_SERVER_SHUTDOWN || number == ER_NET_PACKET_TOO_LARGE;
  return Error(message, isFatal ? Severity::Fatal : Severity::Catchable);
}

enum class Tls : uint8_t { Off, Preferred, Required, Verified };

/// MySQL's and MariaDB's JDBC drivers each have an older and a newer way to say it.
static Tls tlsOf(const ConnectionSettings &settings) {
  if (const std::string *mode = settings.option("sslMode"))
    return listsWord("disabled disable", *mode) ? Tls::Off
           : listsWord("preferred", *mode)      ? Tls::Preferred
           : listsWord("required trust", *mode) ? Tls::Required
                                                : Tls::Verified;
  if (!settings.optionIsOn("useSSL", true))
    return Tls::Off;
  if (!settings.option("useSSL") && !settings.optionIsOn("requireSSL"))
    return Tls::Preferred;
  return settings.optionIsOn("verifyServerCertificate", true) &&
                 !settings.optionIsOn("trustServerCertificate")
             ? Tls::Verified
             : Tls::Required;
}

static Handle attempt(const ConnectionSettings &settings, Tls tls) {
  Handle handle(MY(init)(nullptr), MY(close));
  auto set = [&](mysql_option option, auto value) { MY(options)(handle.get(), option, &value); };
  set(MYSQL_OPT_PROTOCOL, unsigned{MYSQL_PROTOCOL_TCP});
  // A server must not be able to ask for this machine's files.
  set(MYSQL_OPT_LOCAL_INFILE, 0U);
  set(MYSQL_OPT_SSL_ENFORCE, my_bool{tls != Tls::Off});
  set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, my_bool{tls == Tls::Verified});
  MY(options)(handle.get(), MYSQL_SET_CHARSET_NAME, "utf8mb4");
  if (const std::string *authority = settings.option("serverSslCert"))
    MY(options)(handle.get(), MYSQL_OPT_SSL_CA, authority->c_str());
  for (auto [name, option] :
       {std::pair{"connectTimeout", MYSQL_OPT_CONNECT_TIMEOUT}, {"socketTimeout", MYSQL_OPT_READ_TIMEOUT}})
    if (const std::string *millis = settings.option(name))
      set(option, static_cast<unsigned>(std::atoi(millis->c_str()) + 999) / 1000);
  unsigned long flags = (settings.optionIsOn("useAffectedRows") ? 0 : CLIENT_FOUND_ROWS) |
                        CLIENT_MULTI_RESULTS | CLIENT_PS_MULTI_RESULTS |
                        (settings.optionIsOn("allowMultiQueries") ? CLIENT_MULTI_STATEMENTS : 0) |
                        (settings.optionIsOn("useCompression") ? CLIENT_COMPRESS : 0);
  if (MY(real_connect)(handle.get(), settings.host.empty() ? "localhost" : settings.host.c_str(),
                       settings.user.c_str(), settings.password.c_str(), settings.database.c_str(),
                       std::atoi(settings.port.c_str()), nullptr, flags))
    return handle;
  if (tls == Tls::Preferred && MY(errno)(handle.get()) == CR_SSL_CONNECTION_ERROR)
    return attempt(settings, Tls::Off);
  fail("{}", MY(error)(handle.get()));
}

Handle connect(const ConnectionSettings &settings) {
  [[maybe_unused]] static const int started = MY(server_init)(0, nullptr, nullptr);
  Tls tls = tlsOf(settings);
  Handle handle = attempt(settings, tls);
  if (tls >= Tls::Required && !MY(get_ssl_cipher)(handle.get()))
    fail("the connection's options ask for TLS, which the server does not offer");
  return handle;
}

Fields::Fields(MYSQL_RES *result, const ConnectionSettings &settings) : settings(settings) {
  if (result)
    fields = {MY(fetch_fields)(result), MY(num_fields)(result)};
}

static Column columnOf(const MYSQL_FIELD &field, const ConnectionSettings &settings) {
  constexpr unsigned binaryCharset = 63, bytesPerCharacter = 4;
  std::string name = field.name;
  auto length = static_cast<int>(std::min<unsigned long>(field.length, INT32_MAX)),
       scale = static_cast<int>(field.decimals);
  bool isUnsigned = field.flags & UNSIGNED_FLAG;
  switch (field.type) {
  case MYSQL_TYPE_TINY:
    return length == 1 && settings.optionIsOn("tinyInt1isBit", true) ? Column{name, Type::Boolean}
                                                                     : integerColumn(name, 1);
  case MYSQL_TYPE_SHORT:
    return integerColumn(name, 2);
  case MYSQL_TYPE_INT24:
  case MYSQL_TYPE_LONG:
    return integerColumn(name, 4);
  case MYSQL_TYPE_LONGLONG:
    return isUnsigned ? Column{name, Type::BigNumber, 16, 0} : integerColumn(name, 8);
  case MYSQL_TYPE_DECIMAL:
  case MYSQL_TYPE_NEWDECIMAL:
    return decimalColumn(name, length - (scale > 0) - !isUnsigned, scale);
  case MYSQL_TYPE_FLOAT:
  case MYSQL_TYPE_DOUBLE:
    return scale >= length
               ? Column{name, Type::Number}
               : Column{name, length > 15 ? Type::BigNumber : Type::Number, length, scale > 0 ? scale : -1};
  case MYSQL_TYPE_BIT:
    return {name, length == 1 ? Type::Boolean : Type::Binary};
  case MYSQL_TYPE_DATETIME:
  case MYSQL_TYPE_TIMESTAMP:
    return timestampColumn(name, scale, settings);
  case MYSQL_TYPE_YEAR:
    return settings.optionIsOn("yearIsDateType", true) ? Column{name, Type::Date} : integerColumn(name, 2);
  case MYSQL_TYPE_DATE:
  case MYSQL_TYPE_TIME:
    return {name, Type::Date};
  case MYSQL_TYPE_NULL:
  case MYSQL_TYPE_JSON:
    return {name, Type::String};
  default:
    return field.charsetnr == binaryCharset
               ? Column{name, Type::Binary}
               : Column{name, Type::String, static_cast<int>(field.length / bytesPerCharacter)};
  }
}

std::vector<Column> Fields::columns() const {
  std::vector<Column> columns;
  for (const MYSQL_FIELD &field : fields)
    columns.push_back(columnOf(field, settings));
  return columns;
}

Value Fields::read(Arena &arena, size_t field, std::string_view text, Type type) const {
  if (fields[field].type == MYSQL_TYPE_BIT && type == Type::Boolean)
    return Value::ofInteger(text.find_first_not_of('\0') != text.npos);
  if ((type == Type::Date || type == Type::Timestamp) && text.starts_with("0000-00-00")) {
    const std::string *wanted = settings.option("zeroDateTimeBehavior");
    if (wanted && listsWord("convertToNull CONVERT_TO_NULL", *wanted))
      return {};
    if (!wanted || !listsWord("round", *wanted))
      fail("the column '{}' holds the date {}; the connection's option zeroDateTimeBehavior=convertToNull "
           "would read it as null",
           fields[field].name, text);
    text = "0001-01-01";
  }
  return parseCell(arena, text, type);
}

} // namespace ktrc::db::mysql
