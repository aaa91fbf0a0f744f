// A whole table in memory, searched by Kettle's comparisons rather than the server's: text is compared
// exactly, and null equals null and is below all else.
#pragma once

#include "runtime/database/keyed/finder.h"

#include <unordered_map>

namespace ktrc::db {

class LoadedTable {
public:
  /// Each condition's column is read as the type of its operand. None may be a pattern.
  LoadedTable(Connection &connection, const Search &search, std::span<const Type> operandTypes);

  /// The first row that matches, or null. Any thread may call it, with a `key` of its own as scratch space.
  const Value *find(const Value *operands, std::string &key) const;

  int64_t size = 0;

private:
  /// The rows that agree in the columns of the equalities, in order.
  struct Link {
    const Value *values;
    Link *next = nullptr;
  };
  struct Chain {
    Link *first, *last;
  };

  bool meets(const Value *values, const Value *operands) const;

  std::vector<Condition> conditions;
  /// Those of the search's columns, and then from `width` on, of the conditions' columns.
  std::vector<Type> types;
  size_t width;
  Arena arena;
  std::unordered_map<Str, Chain> chains;
};

} // namespace ktrc::db
