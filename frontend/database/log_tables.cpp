#include "frontend/database/log_tables.h"

#include "frontend/database/connections.h"
#include "ir/linking.h"
#include "runtime/base/ascii.h"

#include <fmt/core.h>

namespace ktrc::frontend {

static bool isDefined(const Setting &table) {
  return !table["connection"].text().empty() && !table["table"].text().empty();
}

static Attr locateTable(Project &project, const Setting &root, const Setting &connection,
                        const Setting &name) {
  // A variable may name any of the document's connections, or a shared one.
  Attr connections = Variables::hasReferences(connection.text())
                         ? allConnections(project, root)
                         : Attr::list({findConnection(project, connection)});
  return Attr::dict(
      {{"connectionName", connection.text()}, {"connections", connections}, {"table", name.text()}});
}

/// A job of Kettle 3 has fixed columns.
static Attr readOldJobTable(Project &project, const Setting &root) {
  Attr columns = Attr::dict({});
  if (root["use_batchid"].flag())
    columns.set("ID_JOB", "ID_JOB");
  for (const char *id :
       {"JOBNAME", "STATUS", "LINES_READ", "LINES_WRITTEN", "LINES_UPDATED", "LINES_INPUT", "LINES_OUTPUT",
        "ERRORS", "STARTDATE", "ENDDATE", "LOGDATE", "DEPDATE", "REPLAYDATE"})
    columns.set(id, id);
  if (root["use_logfield"].flag())
    columns.set("LOG_FIELD", "LOG_FIELD");
  return locateTable(project, root, root["logconnection"], root["logtable"]).set("columns", columns);
}

static Attr readTable(Project &project, const Setting &root, const Setting &table) {
  Attr columns = Attr::dict({});
  for (const Setting &field : table.all("field")) {
    std::string id = field["id"].text();
    if (field["enabled"].flag())
      columns.set(id, field["name"].textOr(id));
  }
  return locateTable(project, root, table["connection"], table["table"])
      .set("schema", table["schema"].text())
      .set("days", table["timeout_days"].text())
      .set("logLines", table["size_limit_lines"].text())
      .set("columns", columns);
}

void readLogTables(Project &project, const Setting &root, ir::Document &document) {
  Diagnostics::Subject subject(project.diagnostics, fmt::format("{} `{}`", root.tag(), document.name));
  Setting holder = document.isJob ? root : root["info"]["log"];
  // These steps' counters are the transformation's, in its result too, whether or not there is a table.
  Attr counted;
  for (const Setting &field : holder["trans-log-table"].all("field"))
    if (std::string id = field["id"].text(); id.starts_with("LINES_") && !field["subject"].text().empty())
      counted.set(asciiLower(id.substr(id.find('_') + 1)), field["subject"].text());
  for (const auto &[counter, tag] : {std::pair{"read", "read"},
                                     {"written", "write"},
                                     {"input", "input"},
                                     {"output", "output"},
                                     {"updated", "update"},
                                     {"rejected", "rejected"}})
    if (!holder["trans-log-table"].exists() && !holder[tag].text().empty())
      counted.set(counter, holder[tag].text());
  if (counted.isSet())
    document.settings.set("countedSteps", counted);
  Attr tables;
  for (const auto &[key, tag] : {std::pair{"run", document.isJob ? "job-log-table" : "trans-log-table"},
                                 {"parts", document.isJob ? "jobentry-log-table" : "step-log-table"}})
    if (isDefined(holder[tag]))
      tables.set(key, readTable(project, root, holder[tag]));
  if (document.isJob && !root["job-log-table"].exists() && !root["logconnection"].text().empty() &&
      !root["logtable"].text().empty())
    tables.set("run", readOldJobTable(project, root));
  for (std::string_view tag :
       {"channel-log-table", "perf-log-table", "metrics-log-table", "checkpoint-log-table"})
    if (isDefined(holder[tag]))
      holder[tag]["table"].warning("log-table-not-kept",
                                   fmt::format("has a <{}>, which ktrc leaves empty", tag));
  if (!tables.isSet())
    return;
  document.settings.set("logTables", tables);
  ir::requireSymbol(project.module, "ktrc_start_log_tables");
}

} // namespace ktrc::frontend
