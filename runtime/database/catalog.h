// What a database holds, and the SQL that makes a table.
#pragma once

#include "runtime/database/connection.h"

namespace ktrc::db {

/// Whether a table or view can be read, and has the column if one is named. Names are quoted.
bool canSelect(Connection &connection, const std::string &table, const std::string &column = {});

struct CatalogObject {
  std::string schema;
  std::string name;
};
/// The kind is CATALOG, SCHEMA, TABLE, VIEW, PROCEDURE or SYNONYM. An empty schema means all that are not the
/// server's own.
std::vector<CatalogObject> listObjects(Connection &connection, std::string_view kind,
                                       std::string_view schema);

/// With the column types that Kettle would choose. The table's name is quoted.
std::string createTableSql(const ConnectionSettings &database, const std::string &table,
                           std::span<const Column> columns);

} // namespace ktrc::db
