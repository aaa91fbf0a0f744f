// The parts of the driver for MySQL and MariaDB, on MariaDB's Connector/C.
#pragma once

#include "runtime/base/shared_library.h"
#include "runtime/database/driver.h"

#include <mariadb/mysql.h>

namespace ktrc::db::mysql {

extern SharedLibrary libmariadb;
#define MY(function) KTRC_SHARED(libmariadb, mysql_##function)

using Handle = std::unique_ptr<MYSQL, void (*)(MYSQL *)>;

Handle connect(const ConnectionSettings &settings);
Error errorOf(unsigned number, const char *message);

/// A result's fields, and how their text becomes values.
class Fields {
public:
  /// Takes null for a statement that gives no rows.
  Fields(MYSQL_RES *result, const ConnectionSettings &settings);

  size_t size() const { return fields.size(); }
  std::vector<Column> columns() const;
  Value read(Arena &arena, size_t field, std::string_view text, Type type) const;

private:
  std::span<const MYSQL_FIELD> fields;
  const ConnectionSettings &settings;
};

} // namespace ktrc::db::mysql
