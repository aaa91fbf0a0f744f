// The two ways in which one statement does the work of a statement for each of many rows.
#pragma once

#include "runtime/database/keyed/conditions.h"

namespace ktrc::db {

enum class Batching : uint8_t {
  None,
  /// Each parameter is an array, with an element for each row.
  Arrays,
  /// The statement repeats its conditions for each row of a group.
  Groups,
};

Batching batchingOf(const ConnectionSettings &database);

/// For fewer rows, a statement for each is as quick.
constexpr size_t fewestToBatch = 4;
constexpr size_t groupSize = 32;

/// Each row's parameters.
using ParameterRows = std::span<const Value *const>;

/// Rows as a PostgreSQL table, whose columns have the types that the parameters of one row would have.
class RowArrays {
public:
  RowArrays(Connection &connection, const std::string &table, const RowSql &sql, std::vector<Type> types);

  /// For a FROM clause. Its last column, `ktrc_number`, counts from one.
  std::string source() const;
  /// The SQL, with the source's columns in place of the parameters, from that at `first` on.
  std::string rewrite(std::string_view sql, size_t first = 0) const;
  /// Runs SQL that holds the source.
  void run(const std::string &sql, ParameterRows rows, Connection::OnRows onRows = {});

private:
  void appendElement(std::string &array, Value value, Type type);

  Connection &connection;
  std::vector<Type> types;
  std::vector<std::string> typeNames, arrays;
  Arena texts;
};

/// A statement for `groupSize` rows. A group that is not full is filled with repeats of its last row.
class RowGroup {
public:
  /// Adds SQL without parameters.
  void add(std::string_view text) { sql += text; }
  /// Adds SQL that takes `count` of the parameters of one row of the group.
  void add(std::string_view text, size_t row, size_t first, size_t count);
  /// Adds the condition for each row, joined by OR.
  void addAnyOf(const RowSql &condition, size_t first);
  void run(Connection &connection, std::span<const Type> types, ParameterRows rows,
           FunctionRef<void(size_t firstRow, Cursor &result)> onRows = {});

private:
  struct Source {
    size_t row, parameter;
  };

  std::string sql;
  std::vector<Source> sources;
  std::vector<Value> values;
  Statement *statement = nullptr;
};

/// Runs the code. If a statement in it fails, its changes are undone, and this returns false.
bool attempt(Connection &connection, FunctionRef<void()> code);

} // namespace ktrc::db
