// Operators that give any number of rows for each that they take. Their output is laid out as a RowWriter's.
#include "runtime/base/environment.h"
#include "runtime/database/catalog.h"
#include "runtime/database/database_operator.h"

#include <algorithm>

namespace ktrc::db {
namespace {

class RowsPerRow : public DatabaseOperator {
public:
  using DatabaseOperator::DatabaseOperator;

  Order order() const final { return Order::Exclusive; }

  void consume(Work &work, size_t, const Batch &rows) final {
    for (size_t i = 0; i < rows.size; ++i) {
      work.context.origin = rows.origins[i];
      try {
        if (!settings["onlyOnChange"].flag() || lastOperand != rows.row(i)->text())
          fetchFor(rows.row(i)->text());
      } catch (const Error &error) {
        if (!rejectsRows() || error.severity != Severity::Catchable)
          throw;
        *append(work, rows.row(i)) = Value::ofText(work.context.arena.copy(error.message));
        continue;
      }
      if (found.empty() && settings["outer"].flag())
        append(work, rows.row(i));
      for (const Value *results : found) {
        Value *row = append(work, rows.row(i)) + 1;
        for (Type type : resultTypes())
          *row++ = work.context.arena.copy(*results++, type);
      }
    }
  }

protected:
  /// Takes the text of the one operand, and calls `addResults` for each row.
  virtual void fetch(Str operand) = 0;
  Value *addResults() { return found.emplace_back(bytes.allocateArray<Value>(resultTypes().size())); }

  std::span<const Type> resultTypes() const {
    const OutputPlan &output = node.outputs[0];
    return std::span(output.types).subspan(1, output.types.size() - 1 - output.carried.size());
  }

  std::vector<Value *> found;
  Arena bytes;

private:
  void fetchFor(Str operand) {
    lastOperand.reset();
    found.clear();
    bytes.reset();
    rejectsRows() ? connection->undoOnFailure([&] { fetch(operand); }) : fetch(operand);
    lastOperand = operand;
  }

  Value *append(Work &work, const Value *input) const {
    if (work.output().size >= environment.batchRows)
      work.morsel.flush();
    Value *row = work.output().append(work.context.origin);
    std::fill_n(row, work.output().width, Value());
    carry(row, 0, input, 0);
    return row;
  }

  std::optional<std::string> lastOperand;
};

/// The operand is a query.
class DynamicQuery final : public RowsPerRow {
public:
  using RowsPerRow::RowsPerRow;

private:
  void fetch(Str sql) override {
    auto limit = static_cast<size_t>(settings["limit"].integer());
    connection->execute(
        settings["expand"].flag() ? step.variables.expand(sql) : std::string(sql), [&](Cursor &rows) {
          if (size_t given = rows.columns().size(); given != resultTypes().size())
            fail("the query gives {} columns, but the step's template has {}", given, resultTypes().size());
          std::vector<Value> row(resultTypes().size());
          while ((limit == 0 || found.size() < limit) && rows.next(bytes, resultTypes(), row.data()))
            std::ranges::copy(row, addResults());
        });
  }
};

/// The operand is a schema. The results are an object's name, its kind, and whether it is the server's own.
class ListObjects final : public RowsPerRow {
public:
  using RowsPerRow::RowsPerRow;

private:
  void fetch(Str schema) override {
    const ConnectionSettings &database = connection->settings;
    for (const Attr &kind : settings["kinds"].items())
      for (const auto &[owner, name] : listObjects(*connection, kind.text(), schema)) {
        bool isQualified = settings["qualifies"].flag() && !owner.empty() && kind.text() != "PROCEDURE";
        Value *results = addResults();
        results[0] = Value::ofText(bytes.copy(isQualified ? database.quoteTable(owner, name) : name));
        results[1] = Value::ofText(bytes.copy(kind.text()));
        results[2] = Value::ofInteger(listsWord("pg_catalog information_schema sys mysql", owner));
      }
  }
};

} // namespace

KTRC_OPERATOR(db_dynamic_query, DynamicQuery);
KTRC_OPERATOR(db_list_objects, ListObjects);

} // namespace ktrc::db
