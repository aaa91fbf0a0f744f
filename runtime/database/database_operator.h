// What the operators of database steps are built on. frontend/steps/database/database_step.h makes their
// settings.
//
// A step has a connection of its own, as in Kettle, except where two would wait for each other's locks: steps
// share one if they write the same table, use the same SQLite file, or belong to a transactional
// transformation.
#pragma once

#include "runtime/database/connection.h"
#include "runtime/engine/operator.h"

namespace ktrc::db {

class DatabaseOperator : public Operator {
public:
  using Operator::Operator;

  /// Connects. An override calls this first.
  void open() override;
  /// Commits or rolls back whatever is open. An override calls this last.
  void close(Outcome outcome) override;

protected:
  /// The settings `schema` and `table`, expanded and quoted.
  std::string tableName() const;
  /// The types of the first operands of input 0.
  std::span<const Type> operandTypes(size_t count) const {
    return std::span(node.inputs[0].types).first(count);
  }
  /// A whole number that may hold variables.
  int64_t integerSetting(std::string_view key, int64_t ifEmpty) const;
  /// Whether the whole transformation is one transaction, which only `close` may end.
  bool isTransactional() const { return settings["connection"]["transactional"].flag(); }
  /// Whether rows that fail go to an error hop.
  bool rejectsRows() const { return settings["errorHop"].flag(); }

  std::shared_ptr<Connection> connection;
};

/// An operator that changes the database, and gives one row for each that it takes. It sees to commit sizes.
///
/// The output holds an error message, which is null unless the row is rejected, then the operator's results,
/// then the carried columns. Where a later step uses a database, rows go on only once they are committed.
class RowWriter : public DatabaseOperator {
public:
  using DatabaseOperator::DatabaseOperator;

  void open() override;
  Order order() const final { return Order::Exclusive; }
  void consume(Work &work, size_t port, const Batch &rows) final;
  bool produce(Work &work) final;

protected:
  /// Consecutive input rows, with no commit due between them.
  struct Run {
    /// Each starts with the operands.
    std::span<const Value *const> rows;

    /// Where the row's results go. They start as nulls, and bytes belong in `work.context.arena`.
    Value *results(size_t row) const { return outputs + row * width + 1; }
    /// Sends the row to the error hop, which must exist.
    void reject(size_t row, std::string_view message) const;
    /// Makes this row the one that an error or log line is about.
    void blame(size_t row) const { work.context.origin = origins[row]; }

    Work &work;
    const uint32_t *origins;
    Value *outputs;
    size_t width;
  };

  // These are called within a transaction. If they throw, it is rolled back and the run fails.

  /// Comes first, even if no row does.
  virtual void start(Work &) {}
  virtual void write(const Run &run) = 0;
  /// Comes before the last commit.
  virtual void finish(Work &) {}

  /// Runs the code for each row. One that fails is undone and rejected, if there is an error hop.
  void forEachRow(const Run &run, FunctionRef<void(size_t row)> code);

  /// Set it to begin no transaction. A step that shares the connection still may.
  bool commitsEachStatement = false;
  /// Rows between commits, from the setting `commit`. Zero means one commit at the end.
  int64_t commitSize = 0;
  /// Set it where only some rows count towards that size. A run is then a whole batch, and `write` adds to
  /// `uncommitted` and calls `commitAfter`.
  bool countsOwnWrites = false;
  int64_t uncommitted = 0;
  void commitAfter(const Run &run, size_t row);

private:
  void transact(Work &work, FunctionRef<void()> code);
  void writeRun(Work &work, const Batch &rows, size_t first, size_t count);
  void passOn(const Run &run, size_t end);
  void commit(Work &work, uint32_t origin);

  bool hasStarted = false, hasFinished = false;
  /// How many of the run's rows have been passed on.
  size_t passed = 0;
  std::vector<const Value *> inputs;
  /// Output rows that have not gone on yet.
  std::vector<Value> held;
  Arena heldBytes;
};

} // namespace ktrc::db
