// What a server's catalogue says about how far a change to one row of a table can reach.
#pragma once

#include "runtime/database/connection.h"

namespace ktrc::db {

struct TableTraits {
  /// A real table whose changes can be undone, with no trigger, rule, row security or key that refers to
  /// itself.
  bool isPlain = false;
  /// Columns of unique indexes, by the server's names.
  std::set<std::string> unique;
  /// Columns that are computed, or whose collation takes different ASCII letters for the same.
  std::set<std::string> loose;
  /// Columns that store a number of their own in place of zero or null.
  std::set<std::string> counting;
};

/// Takes unquoted names. Only PostgreSQL and MySQL are asked; other tables count as not plain.
TableTraits inspectTable(Connection &connection, const std::string &schema, const std::string &table);

} // namespace ktrc::db
