// An INSERT, UPDATE or DELETE that a step makes for some of its rows.
#pragma once

#include "runtime/database/inserter.h"
#include "runtime/database/keyed/many_rows.h"

namespace ktrc::db {

struct ChangePlan {
  enum class Kind : uint8_t { Insert, Update, Delete };

  Kind kind;
  /// What is stored.
  std::vector<Slot> values;
  std::vector<Condition> conditions;
  /// Whether the step's counters show it.
  bool isCounted = true;
  /// The quoted column whose value the server is to make and tell, if there is one.
  std::string generatedKey;
};

class Change {
public:
  Change(Connection &connection, const std::string &table, ChangePlan plan,
         std::span<const Type> operandTypes);

  /// Makes the change for rows of which no two touch the same row of the table. Only if it `joinsRows`.
  void applyToAll(ParameterRows rows);

  const ChangePlan plan;
  /// For one row.
  RowSql sql;
  Statement *statement;
  bool joinsRows;

private:
  RowGroup groupStatement() const;

  Connection &connection;
  std::string table;
  RowSql where;
  std::vector<Type> types;
  std::optional<Inserter> inserter;
  std::optional<RowArrays> arrays;
  std::optional<RowGroup> group;
};

} // namespace ktrc::db
