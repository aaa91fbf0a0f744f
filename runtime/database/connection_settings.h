// From a connection's definition to what a driver needs.
//
// A definition is Kettle's `<connection>` element as an Attr: `name`, `type`, `access`, `server`, `database`,
// `port`, `username`, `password` and a dictionary of `attributes`. The front end adds `sharedFile`, the
// document's own shared objects file, `transactional` and `databaseOverride`.
#pragma once

#include "runtime/base/attr.h"
#include "runtime/database/dialect.h"
#include "runtime/engine/scope.h"

namespace ktrc::db {

struct ConnectionSettings {
  std::string name;
  const Dialect *dialect = nullptr;
  /// With ODBC access, `database` names a data source.
  bool isOdbc = false;
  std::string host;
  std::string port;
  std::string database;
  std::string user;
  std::string password;
  /// JDBC's, from the URL and the connection's options.
  std::vector<Assignment> options;
  std::string sqlOnConnect;

  /// Without these, booleans are written as Y and N, and timestamps are read as Dates.
  bool hasBooleans = false;
  bool hasTimestamps = false;
  bool strictNumber38 = false;

  enum class Case : uint8_t { AsGiven, Lower, Upper };
  Case nameCase = Case::AsGiven;
  bool keepsReservedCase = true;
  bool quotesAllNames = false;
  std::string preferredSchema;
  std::string schemaSeparator = ".";

  /// The option's last value, or null. Names match in any case.
  const std::string *option(std::string_view key) const;
  bool optionIsOn(std::string_view key, bool ifMissing = false) const;
  /// Tells databases apart.
  std::string address() const { return host + ":" + port + "/" + database; }

  /// A column's or table's name as SQL. Whatever it holds, it stays a name.
  std::string quote(std::string_view identifier) const;
  /// An empty schema means the preferred one, if there is any.
  std::string quoteTable(std::string_view schema, std::string_view table) const;
};

/// Applies shared.xml, simple-jndi, the variables and the secrets. Throws if the connection is unusable.
ConnectionSettings resolveConnection(const Attr &definition, const Variables &variables);
/// Only the dialect and the rules for names, which need no server.
ConnectionSettings namingRulesOf(const Attr &definition, const Variables &variables);

/// The definitions in a shared.xml or .kdb file.
std::vector<Attr> readDefinitions(const std::string &path);
/// The one that a run's shared objects file has for this name, if any.
std::optional<Attr> findSharedDefinition(const Attr &definition, const Variables &variables);
/// Fills in the dialect, address and options. Throws for a database that has no driver.
void applyJdbcUrl(ConnectionSettings &settings, std::string_view url);

} // namespace ktrc::db
