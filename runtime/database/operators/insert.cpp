// Inserts each row. The operands are the values of the `columns`, and with `tablePerRow` then the table's
// name.
#include "runtime/database/database_operator.h"
#include "runtime/database/inserter.h"

namespace ktrc::db {
namespace {

class Insert final : public RowWriter {
public:
  using RowWriter::RowWriter;

private:
  void start(Work &) override {
    if (!settings["waitsForRow"].flag())
      truncateOnce();
  }

  void truncateOnce() {
    // A step's copies share the connection, and whichever starts first does it.
    if (settings["truncate"].flag() && connection->truncatingSteps.emplace(step.name).second)
      connection->truncate(tableName(), isTransactional());
  }

  void write(const Run &run) override {
    truncateOnce();
    const size_t nameColumn = settings["columns"].items().size();
    if (!settings["tablePerRow"].flag())
      return writePart(run, 0, run.rows.size(), expanded("table"));
    for (size_t first = 0, end = 0; first < run.rows.size(); first = end) {
      Str table = run.rows[first][nameColumn].text();
      while (end < run.rows.size() && run.rows[end][nameColumn].text() == table)
        ++end;
      writePart(run, first, end - first, std::string(table));
    }
  }

  Inserter &inserterFor(const std::string &table) {
    if (auto found = inserters.find(table); found != inserters.end())
      return found->second;
    if (table.empty())
      fail("The tablename is not defined (empty)");
    InsertTarget target{connection->settings.quoteTable(expanded("schema"), table)};
    if (settings["verb"].isSet())
      target.verb = settings["verb"].text();
    for (const Attr &column : settings["columns"].items()) {
      target.types.push_back(node.inputs[0].types[target.columns.size()]);
      target.columns.push_back(connection->settings.quote(column.text()));
    }
    return inserters.try_emplace(table, *connection, std::move(target), settings["bulk"].flag())
        .first->second;
  }

  void writePart(const Run &run, size_t first, size_t count, const std::string &table) {
    Inserter &inserter = inserterFor(table);
    if (rejectsRows() || settings["ignoreErrors"].flag() || settings["returnsKey"].flag())
      return writeSingly(run, first, count, inserter);
    try {
      inserter.insert(run.rows.subspan(first, count));
    } catch (const Error &) {
      if (inserter.failedRow && *inserter.failedRow < count)
        run.blame(first + *inserter.failedRow);
      throw;
    }
    run.work.count(Counter::Output, static_cast<int64_t>(count));
  }

  void writeSingly(const Run &run, size_t first, size_t count, const Inserter &inserter) {
    bool returnsKey = settings["returnsKey"].flag();
    Statement &statement = inserter.single(returnsKey);
    std::vector<Call> calls;
    for (const Value *row : run.rows.subspan(first, count))
      calls.push_back({&statement, row});
    connection->runEach(
        calls,
        [&](size_t call, Cursor &result) {
          run.work.count(Counter::Output);
          if (!returnsKey)
            return;
          std::optional<int64_t> key = result.generatedKey();
          if (!key)
            fail("No generated keys while \"return generated keys\" is active!");
          *run.results(first + call) = Value::ofInteger(*key);
        },
        [&](size_t call, const Error &error) { noteFailure(run, first + call, error); });
  }

  void noteFailure(const Run &run, size_t row, const Error &error) {
    constexpr int mostWarnings = 20;
    if (rejectsRows())
      return run.reject(row, error.message);
    run.blame(row);
    if (!settings["ignoreErrors"].flag())
      throw error;
    run.work.count(Counter::Output);
    if (++warnings <= mostWarnings + 1)
      run.work.morsel.log(
          step, LogLevel::Basic,
          fmt::format("{}: Couldn't insert row into table: {}",
                      warnings > mostWarnings ? "FINAL WARNING (no more are shown)" : "WARNING",
                      error.message));
  }

  void close(Outcome outcome) override {
    inserters.clear();
    RowWriter::close(outcome);
  }

  std::map<std::string, Inserter> inserters;
  int64_t warnings = 0;
};

} // namespace

KTRC_OPERATOR(db_insert, Insert);

} // namespace ktrc::db
