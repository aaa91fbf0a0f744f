// Entries that judge the number of rows of a table or query.
#include "runtime/convert/date_converter.h"
#include "runtime/convert/number_converter.h"
#include "runtime/database/cells.h"
#include "runtime/database/connection.h"
#include "runtime/engine/row_block.h"
#include "runtime/job/comparison.h"

#include <functional>

namespace ktrc::db {

using Printer = std::function<Str(Arena &, Value)>;

/// By the type's default mask.
static Printer printerOf(const Column &column) {
  Type type = column.type;
  Attr format =
      Attr::dict({{"name", column.name}, {"type", typeName(type)}, {"defaultMaskOf", typeName(type)}});
  if (type == Type::BigNumber)
    format.set("decimal", ".").set("grouping", "");
  if (type == Type::Integer || type == Type::Number || type == Type::BigNumber)
    return [type, writer = std::make_shared<NumberWriter>(format, -1)](Arena &arena, Value value) {
      TextBuilder text = TextBuilder::start(arena, longestScalar);
      return (type == Type::Integer  ? writer->append(arena, text, value.integer)
              : type == Type::Number ? writer->append(arena, text, value.number)
                                     : writer->append(arena, text, BigNumber{value.text()}))
          .view();
    };
  if (type == Type::Date || type == Type::Timestamp)
    return [type, converter = std::make_shared<DateConverter>(format)](Arena &arena, Value value) {
      const DateFormat &mask = converter->format;
      char *text = arena.allocate(mask.maxSize());
      return Str(text, type == Type::Date ? mask.format(text, value.integer)
                                          : mask.formatTimestamp(text, {value.integer, value.size}));
    };
  return [type](Arena &, Value value) { return (type == Type::Boolean ? yesOrNo(value) : value).text(); };
}

static std::shared_ptr<RowBlock> readResultRows(Cursor &rows) {
  std::vector<ResultField> fields;
  std::vector<Type> types;
  std::vector<Printer> printers;
  for (const Column &column : rows.columns()) {
    fields.push_back({column.name, types.emplace_back(column.type)});
    printers.push_back(printerOf(column));
  }
  auto block = std::make_shared<RowBlock>(std::move(fields));
  std::vector<Value> row(types.size()), valuesAndTexts;
  for (Arena arena; rows.next(arena, types, row.data()); arena.reset(), valuesAndTexts.clear()) {
    for (size_t i = 0; i < row.size(); ++i)
      valuesAndTexts.insert(valuesAndTexts.end(),
                            {row[i], row[i].isNull() ? Value() : Value::ofText(printers[i](arena, row[i]))});
    block->add(valuesAndTexts);
  }
  return block;
}

namespace {
struct Finding {
  int64_t count = 0;
  bool holds = false;
  /// Set if they are to join the result.
  std::shared_ptr<RowBlock> rows;
};
} // namespace

static Finding countRows(const EntryRun &run) {
  bool isQuery = run.settings["sql"].isSet();
  std::string sql = run.flag("expand") ? run.expanded("sql") : run.settings["sql"].text();
  if (isQuery ? sql.empty() : run.expanded("table").empty())
    fail("neither a table nor a query is given");
  std::shared_ptr<Connection> connection = Connection::open(run.settings["connection"], run.variables);
  Finding finding;
  if (isQuery)
    connection->execute(sql, [&](Cursor &rows) {
      if (run.flag("addsRows"))
        finding.count = static_cast<int64_t>((finding.rows = readResultRows(rows))->size());
      else
        for (Arena unused; rows.next(unused, {}, nullptr);)
          ++finding.count;
    });
  else
    finding.count =
        connection
            ->queryInteger("SELECT count(*) FROM " +
                           connection->settings.quoteTable(run.expanded("schema"), run.expanded("table")))
            .value_or(0);
  finding.holds = meetsCondition(run, static_cast<double>(finding.count), [&](std::string_view) {
    return static_cast<double>(run.integer("value", 0));
  });
  return finding;
}

static void addRows(EntryRun &run, const Finding &finding) {
  if (finding.rows && finding.count > 0)
    run.result.rows.push_back({finding.rows, 0, finding.rows->size()});
}

static bool evaluateRowCount(EntryRun &run) {
  if (run.flag("clearsRows"))
    run.result.rows.clear();
  Finding finding = countRows(run);
  addRows(run, finding);
  run.result.lines[Counter::Read] = finding.count;
  run.result.errors =
      !finding.holds && run.variables.isOn("KETTLE_COMPATIBILITY_SET_ERROR_ON_SPECIFIC_JOB_ENTRIES");
  return finding.holds;
}
KTRC_ENTRY(db_evaluate_row_count, evaluateRowCount);

static bool waitForRowCount(EntryRun &run) {
  constexpr int64_t defaultCycleSeconds = 60;
  if (run.flag("clearsRows"))
    run.result.rows.clear();
  int64_t cycle = run.integer("cycle", defaultCycleSeconds), timeout = run.integer("timeout", 0);
  int64_t deadline = timeout > 0 ? currentMillis() + timeout * millisPerSecond : INT64_MAX;
  do {
    if (Finding finding = countRows(run); finding.holds)
      return addRows(run, finding), true;
    if (currentMillis() >= deadline && !run.flag("succeedsOnTimeout"))
      fail("the wait has timed out");
    if (currentMillis() >= deadline)
      return true;
  } while (run.sleep(
      std::min((cycle < 1 ? defaultCycleSeconds : cycle) * millisPerSecond, deadline - currentMillis())));
  return false;
}
KTRC_ENTRY(db_wait_for_row_count, waitForRowCount);

} // namespace ktrc::db
