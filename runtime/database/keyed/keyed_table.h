// A table as one step searches and changes it, and the test of whether two rows can affect each other there.
#pragma once

#include "runtime/database/keyed/change.h"
#include "runtime/database/keyed/finder.h"

#include <deque>

namespace ktrc::db {

struct TablePlan {
  std::string schema, table;
  std::vector<Type> operandTypes;
  /// Every change that a row makes stays among the table's rows that meet the equalities here.
  std::vector<Condition> key;
  /// The quoted columns that a search gives.
  std::vector<std::string> read;
  /// Inserts first and deletes last, which is the order in which they are made for many rows at once. So no
  /// row gets a unique value that only a later row frees.
  std::vector<ChangePlan> changes;
};

class KeyedTable {
public:
  KeyedTable(Connection &connection, const TablePlan &plan);

  /// Rows with different footprints touch different rows of the table. Nothing if the row may touch any.
  std::optional<uint64_t> footprint(const Value *operands) const;

  /// Quoted.
  const std::string name;
  /// Those of the columns that a search gives.
  std::vector<Type> readTypes;
  std::optional<Finder> finder;
  std::deque<Change> changes;

private:
  struct KeyPart {
    size_t operand;
    Type type;
    bool replacesZero;
  };

  /// The operands by which the server surely tells rows apart.
  std::vector<KeyPart> keyParts;
  bool isMySql;
};

} // namespace ktrc::db
