// Entries that check connections, and that test or empty tables.
#include "runtime/database/catalog.h"
#include "runtime/engine/row_block.h"
#include "runtime/job/entry.h"

namespace ktrc::db {

static bool checkConnections(EntryRun &run) {
  for (const Attr &line : run.settings["lines"].items())
    run.attempt([&] {
      std::shared_ptr<Connection> connection = Connection::open(line["connection"], run.variables);
      run.sleep(std::atoll(run.variables.expand(line["wait"].text()).c_str()) * line["unitMillis"].integer());
    });
  return run.result.errors == 0;
}
KTRC_ENTRY(db_check_connections, checkConnections);

/// With `columns`, whatever is missing is an error.
static bool tableExists(EntryRun &run) {
  std::shared_ptr<Connection> connection = Connection::open(run.settings["connection"], run.variables);
  std::string table = connection->settings.quoteTable(run.expanded("schema"), run.expanded("table"));
  bool exists = !run.expanded("table").empty() && canSelect(*connection, table);
  if (!run.settings["columns"].isSet())
    return exists;
  if (!exists)
    fail("Table [{}] does not exist", table);
  int64_t found = 0;
  for (const Attr &column : run.settings["columns"].items())
    if (std::string name = run.variables.expand(column["name"].text());
        canSelect(*connection, table, connection->settings.quote(name)))
      ++found;
    else
      run.log(LogLevel::Error, fmt::format("Column [{}] does not exist in table [{}]", name, table));
  run.result.lines[Counter::Written] = found;
  run.result.errors = found != std::ssize(run.settings["columns"].items());
  return run.result.errors == 0;
}
KTRC_ENTRY(db_table_exists, tableExists);

static bool truncateTables(EntryRun &run) {
  std::vector<std::vector<std::string>> tablesAndSchemas;
  if (run.flag("fromRows"))
    forEachRow(run.result.rows, [&](const RowSpan &row) {
      return tablesAndSchemas.emplace_back(rowTexts(row)).resize(2), true;
    });
  else
    for (const Attr &line : run.settings["lines"].items())
      tablesAndSchemas.push_back(
          {run.variables.expand(line["table"].text()), run.variables.expand(line["schema"].text())});
  if (run.flag("fromRows") && tablesAndSchemas.empty())
    return true;
  std::shared_ptr<Connection> connection = Connection::open(run.settings["connection"], run.variables);
  for (const std::vector<std::string> &names : tablesAndSchemas)
    if (names[0].empty())
      run.log(LogLevel::Error, "A line names no table");
    else if (!run.job.isStopped())
      connection->truncate(connection->settings.quoteTable(names[1], names[0]));
  return true;
}
KTRC_ENTRY(db_truncate, truncateTables);

} // namespace ktrc::db
