// Runs the `sql` with each row's operands, and gives the row once for each row of the result, up to a
// `limit`. With `isOuter`, an empty result counts as a row of nulls. The output holds an error message, the
// result's `columns` and the carried columns.
#include "runtime/database/database_operator.h"

#include <algorithm>

namespace ktrc::db {
namespace {

class Join final : public DatabaseOperator {
public:
  using DatabaseOperator::DatabaseOperator;

  void open() override {
    DatabaseOperator::open();
    statement = &connection->prepare(settings["expand"].flag() ? expanded("sql") : settings["sql"].text(),
                                     operandTypes(settings["operands"].integer()));
  }

  void consume(Work &work, size_t, const Batch &rows) override {
    calls.clear();
    for (size_t row = 0; row < rows.size; ++row)
      calls.push_back({statement, rows.row(row)});
    auto append = [&](size_t row) {
      Value *output = work.output().append(rows.origins[row]);
      std::fill_n(output, 1 + types.size(), Value());
      carry(output, 0, rows.row(row), 0);
      return output;
    };
    size_t done = 0;
    auto onResult = [&](size_t row, Cursor &result) {
      int64_t count = 0;
      for (; count != limit && result.next(work.context.arena, types, values.data()); ++count)
        std::ranges::copy(values, append(row) + 1);
      // Kettle also counts the read that finds no more.
      work.count(Counter::Input, count + (count != limit));
      if (count == 0 && isOuter)
        append(row);
      done = row + 1;
    };
    auto onFailure = [&](size_t row, const Error &error) {
      *append(row) = Value::ofText(work.context.arena.copy(error.message));
    };
    try {
      connection->runEach(calls, onResult, rejectsRows() ? OnFailure(onFailure) : OnFailure());
    } catch (const Error &) {
      work.context.origin = rows.origins[std::min<size_t>(done, rows.size - 1)];
      throw;
    }
  }

private:
  const std::span<const Type> types =
      std::span(node.outputs[0].types).subspan(1, settings["columns"].integer());
  const int64_t limit = settings["limit"].integer(-1);
  const bool isOuter = settings["isOuter"].flag();
  Statement *statement = nullptr;
  std::vector<Call> calls;
  std::vector<Value> values = std::vector<Value>(types.size());
};

} // namespace

KTRC_OPERATOR(db_join, Join);

} // namespace ktrc::db
