// Operators that run SQL scripts. Their results are the numbers of updated, inserted, deleted and read rows.
#include "runtime/database/database_operator.h"
#include "runtime/database/script.h"
#include "runtime/database/sql_text.h"
#include "runtime/encoding/encoding.h"
#include "runtime/io/input_file.h"
#include "runtime/io/path.h"

namespace ktrc::db {

std::string readScript(std::string_view name) {
  Arena arena;
  Str bytes = arena.copy(readFile(localPath(name)));
  Encoding encoding = Encoding::named("").afterByteOrderMark(bytes);
  return std::string(encoding.decodeChecked(arena, bytes));
}

static std::string scriptOf(const Attr &settings, const Variables &variables) {
  return settings["expand"].flag() ? variables.expand(settings["sql"].text()) : settings["sql"].text();
}

Attr runScriptEarly(const Attr &settings, const Variables &variables) {
  try {
    RowCounts counts = Connection::open(settings["connection"], variables)
                           ->executeScript(scriptOf(settings, variables), settings["asOne"].flag());
    return Attr::list({counts.updated, counts.inserted, counts.deleted, counts.read});
  } catch (const Error &error) {
    return error.message;
  }
}

namespace {

void storeCounts(Value *results, const RowCounts &counts) {
  for (int64_t count : {counts.updated, counts.inserted, counts.deleted, counts.read})
    *results++ = Value::ofInteger(count);
}

/// Runs when steps initialise, and gives one row.
class ScriptOnce final : public DatabaseOperator {
public:
  using DatabaseOperator::DatabaseOperator;

  void open() override {
    DatabaseOperator::open();
    counts = connection->executeScript(scriptOf(settings, step.variables), settings["asOne"].flag());
  }

  bool produce(Work &work) override {
    if (counts)
      storeCounts(work.output().append(), *counts);
    return std::exchange(counts, std::nullopt).has_value();
  }

private:
  std::optional<RowCounts> counts;
};

/// The script is `sql`, whose `?` take the operands: as parameters with `binds`, else as text, of which those
/// that `quotes` marks become string literals. Without `sql`, the operand is the script, or names its file.
class ScriptPerRow final : public RowWriter {
public:
  using RowWriter::RowWriter;

  void open() override {
    RowWriter::open();
    commitsEachStatement = commitSize == 0;
    sql = scriptOf(settings, step.variables);
  }

private:
  void write(const Run &run) override {
    std::span<const Type> types =
        operandTypes(settings["binds"].flag() ? settings["quotes"].items().size() : 0);
    forEachRow(run, [&](size_t row) {
      std::string script = types.empty() ? scriptFor(run.rows[row]) : sql;
      storeCounts(run.results(row),
                  connection->executeScript(script, settings["asOne"].flag(), types, run.rows[row]));
    });
  }

  std::string scriptFor(const Value *operands) const {
    if (!settings["sql"].isSet())
      return settings["fromFile"].flag() ? readScript(operands->text()) : std::string(operands->text());
    std::span<const Attr> quotes = settings["quotes"].items();
    std::string script;
    size_t used = 0;
    for (char c : sql) {
      if (c != '?') {
        script += c;
        continue;
      }
      if (used == quotes.size())
        throw Error(fmt::format("the script has more question marks than the step's {} parameters", used),
                    Severity::Fatal);
      Str text = operands[used].text();
      script += quotes[used++].flag() ? sqlString(text, connection->dialect()) : std::string(text);
    }
    return script;
  }

  std::string sql;
};

} // namespace

KTRC_OPERATOR(db_script_once, ScriptOnce);
KTRC_OPERATOR(db_script_per_row, ScriptPerRow);

} // namespace ktrc::db
