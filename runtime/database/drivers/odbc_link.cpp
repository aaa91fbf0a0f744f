// ODBC: handles, connection strings and column types.
#include "runtime/base/ascii.h"
#include "runtime/database/drivers/odbc.h"
#include "runtime/encoding/encoding.h"

#include <algorithm>

namespace ktrc::db::odbc {

SharedLibrary libodbc("libodbc.so.2");

static Encoding utf16() {
  static const Encoding encoding = Encoding::named("UTF-16LE");
  return encoding;
}

std::span<SQLWCHAR> widen(Arena &arena, std::string_view text) {
  std::string_view bytes = utf16().encode(arena, arena.copy(text));
  std::span wide(arena.allocateArray<SQLWCHAR>(bytes.size() / 2 + 1), bytes.size() / 2);
  bytes.copy(reinterpret_cast<char *>(wide.data()), bytes.size());
  wide.data()[wide.size()] = 0;
  return wide;
}

Str narrow(Arena &arena, std::span<const SQLWCHAR> text) {
  return utf16().decode(arena, arena.copy({reinterpret_cast<const char *>(text.data()), text.size_bytes()}));
}

Handle::Handle(SQLSMALLINT kind, const Handle *parent) : kind(kind) {
  SQLRETURN status = ODBC(AllocHandle)(kind, parent ? parent->raw : nullptr, &raw);
  (parent ? parent : this)->check(status);
  if (!parent)
    check(ODBC(SetEnvAttr)(raw, SQL_ATTR_ODBC_VERSION, reinterpret_cast<SQLPOINTER>(SQL_OV_ODBC3), 0));
}

bool Handle::check(SQLRETURN status) const {
  if (SQL_SUCCEEDED(status) || status == SQL_NO_DATA)
    return status != SQL_NO_DATA;
  Error error("");
  Arena arena;
  SQLWCHAR state[6], text[2048];
  SQLINTEGER code;
  SQLSMALLINT size;
  for (SQLSMALLINT record = 1;
       SQL_SUCCEEDED(ODBC(GetDiagRecW)(kind, raw, record, state, &code, text, std::size(text), &size));
       ++record) {
    (error.message += record > 1 ? "\n" : "") +=
        narrow(arena, {text, std::min<size_t>(size, std::size(text) - 1)});
    // The classes of lost connections and of transactions that were rolled back.
    if (listsWord("08 40 57", narrow(arena, {state, 2})))
      error.severity = Severity::Fatal;
  }
  throw error.message.empty() ? Error("the ODBC driver failed, and gave no reason", Severity::Fatal) : error;
}

namespace {

struct Pairs {
  void add(std::string_view key, std::string_view value) {
    std::string written;
    for (char c : value)
      written.append(c == '}' ? 2 : 1, c);
    bool isPlain = value.find_first_of(";{}") == value.npos && trimAscii(value) == value;
    if (!value.empty())
      text += fmt::format("{}={};", key, isPlain ? std::string(value) : "{" + written + "}");
  }

  std::string text;
};

/// The option `odbcDriver`, or else the first installed driver that has the word in its name.
std::string findDriver(const ConnectionSettings &settings, const Handle &environment, std::string_view word,
                       std::string_view source) {
  if (const std::string *chosen = settings.option("odbcDriver"))
    return *chosen;
  SQLCHAR name[256], attributes[256];
  SQLSMALLINT size, attributesSize;
  for (SQLUSMALLINT direction = SQL_FETCH_FIRST; SQL_SUCCEEDED(ODBC(Drivers)(
           environment, direction, name, sizeof name, &size, attributes, sizeof attributes, &attributesSize));
       direction = SQL_FETCH_NEXT)
    if (std::string found = reinterpret_cast<char *>(name); asciiLower(found).find(word) != found.npos)
      return found;
  fail("odbcinst.ini lists no driver for it; install {}, or name a driver in the connection's option "
       "odbcDriver",
       source);
}

void addSqlServer(Pairs &pairs, const ConnectionSettings &settings, const Handle &environment) {
  auto option = [&](std::string_view name, std::string_view other = {}) {
    const std::string *value = settings.option(name) ? settings.option(name) : settings.option(other);
    return value ? *value : "";
  };
  std::string driver = findDriver(settings, environment, "freetds", "FreeTDS (the package tdsodbc)");
  std::string server = settings.host.empty() ? "localhost" : settings.host,
              instance = option("instance", "instanceName"), domain = option("domain");
  if (!instance.empty() && settings.port.empty())
    server += "\\" + instance;
  bool encrypts =
      listsWord("true yes strict", option("encrypt")) || listsWord("require authenticate", option("ssl"));
  bool verifies = encrypts && !settings.optionIsOn("trustServerCertificate") && option("ssl") != "require";
  pairs.add("DRIVER", driver);
  if (asciiLower(driver).find("tds") != driver.npos) {
    if (verifies)
      fail("FreeTDS cannot be told here to check the server's certificate; set trustServerCertificate=true, "
           "or name Microsoft's driver in the option odbcDriver");
    bool namesInstance = server.find('\\') != server.npos;
    pairs.add("SERVER",
              namesInstance && !settings.port.empty() ? server.substr(0, server.find('\\')) : server);
    pairs.add("PORT", settings.port.empty() && !namesInstance ? "1433" : settings.port);
    pairs.add("Encryption", encrypts ? "require" : "request");
    pairs.add("ClientCharset", "UTF-8");
  } else {
    pairs.add("SERVER", settings.port.empty() ? server : server + "," + settings.port);
    pairs.add("Encrypt", encrypts ? "yes" : "no");
    pairs.add("TrustServerCertificate", verifies ? "no" : "yes");
  }
  pairs.add("DATABASE", settings.database.empty() ? option("databaseName", "database") : settings.database);
  pairs.add("APP", option("applicationName", "appName"));
  pairs.add("ApplicationIntent", option("applicationIntent"));
  if (settings.optionIsOn("integratedSecurity"))
    pairs.add("Trusted_Connection", "yes");
  pairs.add("UID", domain.empty() ? settings.user : domain + "\\" + settings.user);
}

/// `/name` is a service, and any other name an instance. With no host, it is an alias or a whole descriptor.
std::string oracleAddress(const ConnectionSettings &settings) {
  std::string_view name = settings.database;
  if (settings.host.empty())
    return settings.database;
  return fmt::format("(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST={})(PORT={}))(CONNECT_DATA=({}={})))",
                     settings.host, settings.port.empty() ? "1521" : settings.port,
                     name.starts_with('/') ? "SERVICE_NAME" : "SID",
                     name.substr(name.starts_with('/') || name.starts_with(':')));
}

Column columnOf(const std::string &name, SQLSMALLINT type, int size, int scale, bool isUnsigned,
                const ConnectionSettings &settings) {
  constexpr SQLSMALLINT sqlServerTime = -154, sqlServerZonedTimestamp = -155;
  constexpr int oracleDigits = 38;
  bool isOracle = settings.dialect->family == Family::Oracle;
  switch (type) {
  case SQL_BIT:
    return {name, Type::Boolean};
  case SQL_TINYINT:
  case SQL_SMALLINT:
  case SQL_INTEGER:
    return integerColumn(name, type == SQL_TINYINT ? 1 : type == SQL_SMALLINT ? 2 : 4);
  case SQL_BIGINT:
    return isUnsigned ? Column{name, Type::BigNumber, 16, 0} : integerColumn(name, 8);
  case SQL_DECIMAL:
  case SQL_NUMERIC:
    return isOracle && size == oracleDigits && scale == 0 && !settings.strictNumber38
               ? Column{name, Type::Integer, size, 0}
               : decimalColumn(name, scale < 0 ? 0 : size, scale);
  case SQL_REAL:
  case SQL_FLOAT:
  case SQL_DOUBLE:
    // Oracle's driver reports a NUMBER with no size in this way.
    return {name, isOracle && size >= oracleDigits ? Type::BigNumber : Type::Number};
  case SQL_TYPE_DATE:
  case SQL_TYPE_TIME:
  case sqlServerTime:
    return {name, Type::Date};
  case SQL_TYPE_TIMESTAMP:
    return timestampColumn(name, scale, settings);
  case SQL_BINARY:
  case SQL_VARBINARY:
  case SQL_LONGVARBINARY:
    return {name, isOracle && type != SQL_LONGVARBINARY ? Type::String : Type::Binary};
  case sqlServerZonedTimestamp:
    return {name, Type::String};
  default:
    return {name, Type::String,
            size == 0 || type == SQL_LONGVARCHAR || type == SQL_WLONGVARCHAR ? INT32_MAX : size};
  }
}

} // namespace

std::string connectionString(const ConnectionSettings &settings, const Handle &environment) {
  Pairs pairs;
  if (settings.isOdbc) {
    if (settings.database.find('=') != std::string::npos)
      pairs.text = settings.database + (settings.database.ends_with(';') ? "" : ";");
    else
      pairs.add("DSN", settings.database);
    for (const auto &[name, value] : settings.options)
      pairs.add(name, value);
    pairs.add("UID", settings.user);
  } else if (settings.dialect->family == Family::SqlServer) {
    addSqlServer(pairs, settings, environment);
  } else {
    pairs.add("DRIVER",
              findDriver(settings, environment, "oracle", "the ODBC package of Oracle's Instant Client"));
    pairs.add("DBQ", oracleAddress(settings));
    pairs.add("UID", settings.user);
  }
  pairs.add("PWD", settings.password);
  return pairs.text;
}

std::vector<Column> columnsOf(const Handle &statement, const ConnectionSettings &settings) {
  SQLSMALLINT count = 0;
  statement.check(ODBC(NumResultCols)(statement, &count));
  std::vector<Column> columns;
  Arena arena;
  for (SQLUSMALLINT i = 1; i <= count; ++i) {
    SQLWCHAR name[512];
    SQLSMALLINT nameSize = 0, type = 0, scale = 0, nullable = 0;
    SQLULEN size = 0;
    SQLLEN isUnsigned = 0;
    statement.check(
        ODBC(DescribeColW)(statement, i, name, std::size(name), &nameSize, &type, &size, &scale, &nullable));
    if (type == SQL_BIGINT)
      statement.check(ODBC(ColAttributeW)(statement, i, SQL_DESC_UNSIGNED, nullptr, 0, nullptr, &isUnsigned));
    columns.push_back(
        columnOf(std::string(narrow(arena, {name, std::min<size_t>(nameSize, std::size(name) - 1)})), type,
                 static_cast<int>(std::min<SQLULEN>(size, INT32_MAX)), scale, isUnsigned != 0, settings));
  }
  return columns;
}

} // namespace ktrc::db::odbc
