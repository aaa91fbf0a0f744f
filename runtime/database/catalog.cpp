#include "runtime/database/catalog.h"

#include "runtime/database/sql_text.h"

namespace ktrc::db {

bool canSelect(Connection &connection, const std::string &table, const std::string &column) {
  try {
    // Without the table's name before it, SQLite takes an unknown quoted column for a string.
    connection.undoOnFailure([&] {
      connection.execute(
          fmt::format("SELECT {} FROM {} t WHERE 1 = 0", column.empty() ? "1" : "t." + column, table));
    });
    return true;
  } catch (const Error &error) {
    if (error.severity != Severity::Catchable)
      throw;
    return false;
  }
}

/// A query with the columns `s` and `n`. Empty if the database has no such things.
static std::string_view objectsQuery(Family family, std::string_view kind) {
  bool isTable = kind == "TABLE";
  if (family == Family::Sqlite)
    return isTable ? "SELECT '' AS s, name AS n FROM sqlite_master WHERE type = 'table' AND substr(name, 1, "
                     "7) <> 'sqlite_'"
           : kind == "VIEW" ? "SELECT '' AS s, name AS n FROM sqlite_master WHERE type = 'view'"
                            : "";
  if (family == Family::Oracle)
    return isTable               ? "SELECT owner s, table_name n FROM all_tables"
           : kind == "VIEW"      ? "SELECT owner s, view_name n FROM all_views"
           : kind == "SYNONYM"   ? "SELECT owner s, synonym_name n FROM all_synonyms"
           : kind == "SCHEMA"    ? "SELECT '' s, username n FROM all_users"
           : kind == "PROCEDURE" ? "SELECT owner s, object_name n FROM all_objects WHERE object_type IN "
                                   "('PROCEDURE', 'FUNCTION')"
                                 : "";
  if (isTable)
    return "SELECT table_schema AS s, table_name AS n FROM information_schema.tables WHERE table_type = "
           "'BASE TABLE'";
  if (kind == "VIEW")
    return "SELECT table_schema AS s, table_name AS n FROM information_schema.tables WHERE table_type = "
           "'VIEW'";
  if (kind == "PROCEDURE")
    return "SELECT routine_schema AS s, routine_name AS n FROM information_schema.routines";
  if (kind == "SYNONYM")
    return family == Family::SqlServer ? "SELECT SCHEMA_NAME(schema_id) AS s, name AS n FROM sys.synonyms"
                                       : "";
  // To JDBC, MySQL's databases are catalogs, and it has no schemas.
  if ((kind == "SCHEMA") != (family == Family::MySql))
    return "SELECT '' AS s, schema_name AS n FROM information_schema.schemata WHERE schema_name NOT LIKE "
           "'pg_t%'";
  return family == Family::MySql ? ""
         : family == Family::SqlServer
             ? "SELECT '' AS s, name AS n FROM sys.databases"
             : "SELECT DISTINCT '' AS s, catalog_name AS n FROM information_schema.schemata";
}

std::vector<CatalogObject> listObjects(Connection &connection, std::string_view kind,
                                       std::string_view schema) {
  Family family = connection.dialect().family;
  std::string_view query = objectsQuery(family, kind);
  if (query.empty())
    return {};
  std::string condition = family == Family::Sqlite || listsWord("CATALOG SCHEMA", kind) ? "1 = 1"
                          : !schema.empty()          ? "s = " + sqlString(schema, connection.dialect())
                          : family == Family::MySql  ? "s = DATABASE()"
                          : family == Family::Oracle ? "s = USER"
                                                     : "s NOT IN ('pg_catalog', 'information_schema')";
  std::vector<CatalogObject> objects;
  connection.execute(
      fmt::format("SELECT s, n FROM ({}) o WHERE {} ORDER BY s, n", query, condition), [&](Cursor &rows) {
        Value row[2];
        for (Arena arena; rows.next(arena, {{Type::String, Type::String}}, row);)
          objects.push_back({family == Family::MySql ? std::string(schema) : std::string(row[0].text()),
                             std::string(row[1].text())});
      });
  return objects;
}

constexpr int unlimitedLength = 9'999'999;

static std::string textType(Family family, int length) {
  std::string sized = fmt::format("VARCHAR({})", length);
  switch (family) {
  case Family::MySql:
    return length <= 0        ? "TINYTEXT"
           : length == 1      ? "CHAR(1)"
           : length < 1 << 8  ? sized
           : length < 1 << 16 ? "TEXT"
           : length < 1 << 24 ? "MEDIUMTEXT"
                              : "LONGTEXT";
  case Family::Sqlite:
    return "TEXT";
  case Family::SqlServer:
    return length >= 8000 ? "TEXT" : length > 0 ? sized : "VARCHAR(100)";
  case Family::Oracle:
    return length == 1     ? "CHAR(1)"
           : length > 2000 ? "CLOB"
                           : fmt::format("VARCHAR2({})", length > 0 ? length : 2000);
  default:
    return length < 1 || length >= unlimitedLength ? "TEXT" : sized;
  }
}

static std::string numberType(Family family, const Column &column) {
  int length = column.length, scale = column.type == Type::Integer ? 0 : column.precision;
  std::string size = scale > 0 ? fmt::format("({}, {})", length, scale) : fmt::format("({})", length);
  std::string whole = length > 9 ? "BIGINT" : "INT";
  switch (family) {
  case Family::MySql:
    return length > (scale == 0 ? 18 : 15) ? "DECIMAL" + size : scale == 0 ? whole : "DOUBLE";
  case Family::Sqlite:
    return scale != 0 || length < 0 || length > 18 ? "NUMERIC" : "INTEGER";
  case Family::SqlServer:
    return scale == 0 && length <= 18 ? whole
           : scale >= 0 && length > 0 ? fmt::format("DECIMAL({},{})", length, scale)
                                      : "FLOAT(53)";
  case Family::Oracle:
    return column.type == Type::Integer ? "INTEGER" : length > 0 ? "NUMBER" + size : "NUMBER";
  default:
    return length <= 0                ? "DOUBLE PRECISION"
           : scale > 0 || length > 18 ? fmt::format("NUMERIC({}, {})", length + scale, scale)
           : length > 9               ? "BIGINT"
           : length < 5               ? "SMALLINT"
                                      : "INTEGER";
  }
}

static std::string columnType(const ConnectionSettings &database, const Column &column) {
  Family family = database.dialect->family;
  // By family.
  constexpr const char *times[] = {"TIMESTAMP", "DATETIME", "DATETIME", "DATETIME", "DATE", "TIMESTAMP"};
  constexpr const char *flags[] = {"BOOLEAN", "BOOLEAN", "CHAR(1)", "BIT", "CHAR(1)", "BOOLEAN"};
  constexpr const char *binaries[] = {"BYTEA", "LONGBLOB", "BLOB", "VARBINARY(MAX)", "BLOB", "BLOB"};
  switch (column.type) {
  case Type::Timestamp:
  case Type::Date:
    return family == Family::Oracle && column.type == Type::Timestamp && database.hasTimestamps
               ? "TIMESTAMP"
               : times[static_cast<int>(family)];
  case Type::Boolean:
    return database.hasBooleans ? flags[static_cast<int>(family)] : "CHAR(1)";
  case Type::Binary:
    return binaries[static_cast<int>(family)];
  case Type::String:
    return textType(family, column.length);
  default:
    return numberType(family, column);
  }
}

std::string createTableSql(const ConnectionSettings &database, const std::string &table,
                           std::span<const Column> columns) {
  std::vector<std::string> lines;
  for (const Column &column : columns)
    lines.push_back(database.quote(column.name) + " " + columnType(database, column) + "\n");
  return fmt::format("CREATE TABLE {}\n(\n  {})\n;", table, joined(lines));
}

} // namespace ktrc::db
