// Finds, for each of many rows, the first row of a table that meets some conditions. The server does all the
// comparing, so its collations and casts apply as they would to a SELECT for each row.
#pragma once

#include "runtime/database/keyed/many_rows.h"

namespace ktrc::db {

struct Search {
  /// `SELECT columns FROM table`, and with `where`, its conditions. Then its order.
  std::string select(std::string_view where = {}, std::string_view extraColumn = {}) const;

  std::string table;
  /// What to select, and the types to read it as.
  std::vector<std::string> columns;
  std::vector<Type> types;
  std::vector<Condition> conditions;
  /// The user's SQL.
  std::string orderBy;
  bool refusesSeveral = false;
};

struct Match {
  /// Null if no row was found.
  const Value *values = nullptr;
  /// Why the search failed, if it did.
  Str failure;
};

class Finder {
public:
  Finder(Connection &connection, Search search, std::span<const Type> operandTypes);

  /// Gives a match for each row of operands. They last until the next call. Unless the caller `survives`
  /// failures, one may be thrown instead.
  std::span<const Match> find(std::span<const Value *const> rows, bool survives);

private:
  std::span<const Match> findAlike(std::span<const Value *const> rows, bool survives);
  void findSingly(bool survives);
  void findByArrays();
  void findByGroups();
  void note(size_t row, const Value *values);
  /// Reads the columns, and then the Integer that tells which rows they are for, if there is one.
  const Value *read(Cursor &result, bool isBatch);

  Connection &connection;
  Search search;
  RowSql where;
  std::vector<Type> parameterTypes;
  std::string limitedSql;
  Statement *single;
  Batching batching;
  std::optional<RowArrays> arrays;
  std::optional<RowGroup> group;
  /// For rows with no null to match. Plain equalities let the server use all of an index.
  std::unique_ptr<Finder> withoutNulls;
  std::vector<const Value *> parts[2];

  Arena arena;
  std::vector<const Value *> parameters;
  std::vector<Match> matches, merged;
  std::vector<Call> calls;
};

} // namespace ktrc::db
