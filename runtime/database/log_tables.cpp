// Log tables. A document's `logTables` may have a table for its `run`, and one for its `parts`, which are
// steps or entries. Each has a `connectionName`, the `connections` that it may name, a `schema`, `table` and
// `days`, and `columns` by Kettle's field ids.
#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"
#include "runtime/base/split.h"
#include "runtime/database/connection.h"
#include "runtime/database/sql_text.h"
#include "runtime/engine/program.h"
#include "runtime/engine/run_record.h"
#include "runtime/time/time_zone.h"

#include <algorithm>
#include <random>
#include <unistd.h>

namespace ktrc::db {
namespace {

struct Cell {
  Type type;
  Value value;
};
/// By field id.
using Record = std::map<std::string, Cell, std::less<>>;

Cell integer(int64_t value) { return {Type::Integer, Value::ofInteger(value)}; }
Cell date(int64_t millis) { return {Type::Date, Value::ofInteger(millis)}; }
Cell text(Str value) { return {Type::String, value.empty() ? Value() : Value::ofText(value)}; }

constexpr std::pair<const char *, Counter> lineFields[] = {
    {"LINES_READ", Counter::Read},       {"LINES_WRITTEN", Counter::Written},
    {"LINES_UPDATED", Counter::Updated}, {"LINES_INPUT", Counter::Input},
    {"LINES_OUTPUT", Counter::Output},   {"LINES_REJECTED", Counter::Rejected}};

void addCounters(Record &record, const Counters &counters, int64_t errors) {
  for (const auto &[id, counter] : lineFields)
    record[id] = integer(counters[counter]);
  record["ERRORS"] = integer(errors);
}

/// It connects for each use, so that no connection idles through a long run.
class Table {
public:
  Table(const Attr &settings, const Attr &definition, const Variables &variables)
      : settings(settings), connection(Connection::open(definition, variables)),
        name(connection->settings.quoteTable(variables.expand(settings["schema"].text()),
                                             variables.expand(settings["table"].text()))),
        days(std::atof(variables.expand(settings["days"].text()).c_str())) {}

  /// Empty if the field is switched off.
  std::string column(std::string_view id) const {
    return settings["columns"][id].isSet() ? connection->settings.quote(settings["columns"][id].text()) : "";
  }

  /// With a key, the row that has the same value in that field is updated.
  void write(const Record &record, const std::string &key = {}) {
    std::vector<std::string> columns;
    std::vector<Cell> cells;
    for (const std::string &id : settings["columns"].keys())
      if (auto found = record.find(id); found != record.end() && id != key) {
        columns.push_back(column(id));
        cells.push_back(found->second);
      }
    if (!key.empty())
      cells.push_back(record.at(key));
    run(key.empty()
            ? fmt::format("INSERT INTO {} ({}) VALUES {}", name, joined(columns),
                          placeholderRows(columns.size()))
            : fmt::format("UPDATE {} SET {} = ? WHERE {} = ?", name, joined(columns, " = ?, "), column(key)),
        cells);
  }

  /// Starts a transaction in which no other run can take the same number.
  int64_t takeBatchId(std::string_view key) {
    Family family = connection->dialect().family;
    connection->begin();
    if (family == Family::PostgreSql || family == Family::Oracle)
      connection->execute(fmt::format("LOCK TABLE {} IN EXCLUSIVE MODE", name));
    else if (family == Family::Sqlite)
      connection->execute(fmt::format("DELETE FROM {} WHERE 0", name));
    std::string_view lock = family == Family::MySql       ? " FOR UPDATE"
                            : family == Family::SqlServer ? " WITH (TABLOCKX, HOLDLOCK)"
                                                          : "";
    return connection->queryInteger(fmt::format("SELECT MAX({}) FROM {}{}", column(key), name, lock))
               .value_or(-1) +
           1;
  }

  std::optional<int64_t> lastGoodEnd(std::string_view nameField, Str document) {
    Value end;
    if (std::ranges::none_of(std::initializer_list<Str>{"ENDDATE", "LOGDATE", "ERRORS", "STATUS", nameField},
                             [&](Str id) { return column(id).empty(); }))
      run(fmt::format(
              "SELECT {0} FROM {1} WHERE {2} = 0 AND {3} = 'end' AND {4} = ? ORDER BY {5} DESC, {0} DESC",
              column("ENDDATE"), name, column("ERRORS"), column("STATUS"), column(nameField),
              column("LOGDATE")),
          {text(document)}, [&](Cursor &rows) {
            Arena unused;
            rows.next(unused, {{Type::Date}}, &end);
          });
    return end.isNull() ? std::nullopt : std::optional(end.integer);
  }

  void deleteOldRows(std::string_view dateField, std::string_view nameField, Str document) {
    if (days > 0 && !column(dateField).empty() && !column(nameField).empty())
      run(fmt::format("DELETE FROM {} WHERE {} < ? AND {} = ?", name, column(dateField), column(nameField)),
          {date(currentMillis() - static_cast<int64_t>(days * millisPerDay)), text(document)});
  }

  const Attr &settings;
  const std::shared_ptr<Connection> connection;

private:
  void run(const std::string &sql, const std::vector<Cell> &cells, Connection::OnRows onRows = {}) {
    std::vector<Type> types;
    std::vector<Value> values;
    for (const Cell &cell : cells) {
      types.push_back(cell.type);
      values.push_back(cell.value);
    }
    connection->execute(sql, onRows, types, values.data());
  }

  std::string name;
  double days;
};

/// Keeps the log's text for LOG_FIELD.
struct LogText final : LogSink {
  void take(std::string_view more) override {
    std::lock_guard lock(mutex);
    lines += more;
  }

  /// Zero means all.
  std::string last(size_t count) {
    std::lock_guard lock(mutex);
    std::vector<std::string_view> all = splitAtAny(lines, "\n");
    return count == 0 || count >= all.size() ? lines : std::string(all[all.size() - count].data());
  }

  std::mutex mutex;
  std::string lines;
};

std::string randomChannelId() {
  std::random_device source;
  return fmt::format("{:08x}-{:04x}-4{:03x}-a{:03x}-{:04x}{:08x}", source(), source() & 0xFFFF,
                     source() & 0xFFF, source() & 0xFFF, source() & 0xFFFF, source());
}

class LogTables final : public RunRecord {
public:
  explicit LogTables(Scope &scope)
      : scope(scope), variables(scope.variables), tables(scope.document->settings["logTables"]),
        keyField(scope.document->isJob ? "ID_JOB" : "ID_BATCH"),
        nameField(scope.document->isJob ? "JOBNAME" : "TRANSNAME") {
    constexpr int64_t earliestDate = -2'208'992'400'000;
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    int64_t now = currentMillis(), batchId = 0, lastEnd = earliestDate;
    record = {{nameField, text(scope.name)},
              {"CHANNEL_ID", text(bytes.copy(randomChannelId()))},
              {"STATUS", text("start")},
              {"EXECUTING_SERVER", text(bytes.copy(host))},
              {"EXECUTING_USER", text(bytes.copy(environment.properties.get("user.name")))},
              {"CLIENT", text(scope.program->documents.front().isJob ? "KITCHEN" : "PAN")}};
    for (const char *id : {"ENDDATE", "LOGDATE", "DEPDATE", "REPLAYDATE"})
      record[id] = date(now);
    addCounters(record, {}, 0);
    if (std::optional<Table> table = open("run")) {
      bool isNumbered = !table->column(keyField).empty();
      record["STARTDATE"] = date(lastEnd = table->lastGoodEnd(nameField, scope.name).value_or(lastEnd));
      record[keyField] = integer(batchId = isNumbered ? table->takeBatchId(keyField) : 0);
      if (isNumbered)
        table->write(record);
      table->connection->commit();
      if (!table->column("LOG_FIELD").empty())
        scope.log.addSink(logText);
    }
    record["ID_BATCH"] = integer(batchId);
    scope.variables.set(batchIdVariable, std::to_string(batchId));
    scope.variables.set(lastEndVariable, std::to_string(lastEnd));
  }

  void noteEntry(std::string_view name, const Result &result) override {
    std::lock_guard lock(mutex);
    int64_t rows = 0;
    for (const RowSpan &span : result.rows)
      rows += static_cast<int64_t>(span.count);
    if (tables["parts"].isSet())
      addPart(result.lines, result.errors)
          .merge(Record{{"JOBENTRYNAME", text(name)},
                        {"RESULT", {Type::Boolean, Value::ofInteger(result.succeeded)}},
                        {"NR_RESULT_ROWS", integer(rows)},
                        {"NR_RESULT_FILES", integer(std::ssize(result.files))},
                        {"COPY_NR", integer(0)}});
  }

  void finish(const Result &job) override { finish(job.lines, job.errors, job.stopped); }

  void finish(const TransformationResult &run) override {
    for (const StepRun &step : run.steps) {
      addPart(step.counters, step.counters[Counter::Errors])
          .merge(Record{{"STEPNAME", text(step.name)}, {"STEP_COPY", integer(step.copy)}});
    }
    finish(linesOf(*scope.document, run), std::max<int64_t>(run.errors, !run.initialised),
           run.stopped || !run.initialised);
  }

private:
  /// As in Kettle, a table is not kept if variables leave it without a name or a connection.
  std::optional<Table> open(std::string_view kind) const {
    const Attr &table = tables[kind];
    std::string name = variables.expand(table["table"].text()),
                wanted = variables.expand(table["connectionName"].text());
    if (name.empty() || wanted.empty() || Variables::hasReferences(wanted))
      return std::nullopt;
    Attr definition = Attr::dict({{"name", wanted}});
    for (const Attr &candidate : table["connections"].items())
      if (equalsIgnoringAsciiCase(candidate["name"].text(), wanted))
        definition = candidate;
    if (definition["type"].text().empty() && !findSharedDefinition(definition, variables)) {
      scope.log.write(
          LogLevel::Minimal, scope.name,
          fmt::format("WARNING: the log table {} is not kept, since nothing defines the connection [{}]",
                      name, wanted));
      return std::nullopt;
    }
    return Table(table, definition, variables);
  }

  Record &addPart(const Counters &lines, int64_t errors) {
    Record &part = parts.emplace_back(Record{{"ID_BATCH", record["ID_BATCH"]},
                                             {nameField, record[nameField]},
                                             {"CHANNEL_ID", text(bytes.copy(randomChannelId()))},
                                             {"LOG_DATE", date(currentMillis())}});
    addCounters(part, lines, errors);
    return part;
  }

  void finish(const Counters &lines, int64_t errors, bool stopped) {
    if (std::optional<Table> table = open("run")) {
      std::string status = stopped ? "stop" : "end";
      size_t mostLines = std::atoll(variables.expand(table->settings["logLines"].text()).c_str());
      addCounters(record, lines, errors);
      record["STATUS"] = text(status);
      record["LOGDATE"] = date(currentMillis());
      record["LOG_FIELD"] =
          text(bytes.copy(logText->last(mostLines) + "\n" + (stopped ? "STOP" : "END") + "\n"));
      table->write(record, table->column(keyField).empty() ? "" : keyField);
      table->deleteOldRows("LOGDATE", nameField, scope.name);
    }
    if (std::optional<Table> table = open("parts")) {
      table->connection->begin();
      for (const Record &part : parts)
        table->write(part);
      table->deleteOldRows("LOG_DATE", nameField, scope.name);
      table->connection->commit();
    }
  }

  Scope &scope;
  const Variables variables;
  const Attr &tables;
  const std::string keyField, nameField;
  std::shared_ptr<LogText> logText = std::make_shared<LogText>();
  std::mutex mutex;
  Record record;
  std::vector<Record> parts;
  Arena bytes;
};

} // namespace
} // namespace ktrc::db

ktrc::RunRecord *ktrc_start_log_tables(ktrc::Scope &scope) { return new ktrc::db::LogTables(scope); }
