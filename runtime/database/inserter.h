// Inserts many rows into one table, in the quickest way that gives what an INSERT for each row would.
#pragma once

#include "runtime/database/connection.h"

namespace ktrc::db {

class Inserter {
public:
  /// `inBulk` takes the server's fast path even where triggers, rules or casts make a difference.
  Inserter(Connection &connection, InsertTarget target, bool inBulk = false)
      : connection(connection), target(std::move(target)), inBulk(inBulk) {}

  /// Each row starts with the columns' values. After a failure, the transaction must be rolled back.
  void insert(std::span<const Value *const> rows);
  /// The INSERT of one row, for when each row's outcome matters.
  Statement &single(bool returnsKey = false) const;
  std::string sqlFor(size_t rows) const;

  /// Which row made `insert` fail, if that is known.
  std::optional<size_t> failedRow;

private:
  void insertJoined(std::span<const Value *const> rows);

  Connection &connection;
  InsertTarget target;
  bool inBulk;
  /// Unset until the server has been asked.
  std::optional<std::unique_ptr<Loader>> loader;
  /// By number of rows.
  std::map<size_t, Statement *> joinedStatements;
};

} // namespace ktrc::db
