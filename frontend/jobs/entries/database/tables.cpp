// Check DB connections, Table exists, Columns exist in a table, and Truncate tables.
#include "frontend/database/connections.h"
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerCheckConnections(Entry &entry) {
  constexpr int64_t unitMillis[] = {1, 1000, 60'000, 3'600'000};
  Attr lines = Attr::list();
  for (const Setting &line : entry["connections"].all("connection"))
    lines.add(Attr::dict(
        {{"connection", findConnection(entry.project, line["name"])},
         {"wait", line["waitfor"].text()},
         {"unitMillis", unitMillis[line["waittime"].choice({"millisecond", "second", "minute", "hour"})]}}));
  entry.call("db.check_connections").set("lines", lines);
}
KTRC_JOB_ENTRY(CHECK_DB_CONNECTIONS, lowerCheckConnections);

static void lowerTableExists(Entry &entry) {
  entry.call("db.table_exists")
      .set("connection", findConnection(entry.project, entry["connection"]))
      .text("schema", "schemaname")
      .text("table", "tablename");
}
KTRC_JOB_ENTRY(TABLE_EXISTS, lowerTableExists);

static void lowerColumnsExist(Entry &entry) {
  lowerTableExists(entry);
  entry.fields("columns", {{"name", "name"}});
}
KTRC_JOB_ENTRY(COLUMNS_EXIST, lowerColumnsExist);

static void lowerTruncateTables(Entry &entry) {
  entry.call("db.truncate")
      .set("connection", findConnection(entry.project, entry["connection"]))
      .flag("fromRows", "arg_from_previous")
      .fields("lines", {{"table", "name"}, {"schema", "schemaname"}});
}
KTRC_JOB_ENTRY(TRUNCATE_TABLES, lowerTruncateTables);

} // namespace ktrc::frontend
