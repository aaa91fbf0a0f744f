#include "frontend/database/log_tables.h"

#include "frontend/database/connections.h"
#include "ir/linking.h"

#include <fmt/core.h>

namespace ktrc::frontend {

static bool isDefined(const Setting &table) {
  return !table["connection"].text().empty() && !table["table"].text().empty();
}

static Attr readTable(Project &project, const Setting &root, const Setting &table) {
  Attr columns = Attr::dict({}), subjects = Attr::dict({}), connections = Attr::list();
  for (const Setting &field : table.all("field")) {
    std::string id = field["id"].text();
    if (field["enabled"].flag())
      columns.set(id, field["name"].textOr(id));
    if (std::string subject = field["subject"].text(); !subject.empty())
      subjects.set(id, subject);
  }
  // A variable may name any of the document's connections, or a shared one.
  if (Variables::hasReferences(table["connection"].text()))
    connections = allConnections(project, root);
  else
    connections.add(findConnection(project, table["connection"]));
  return Attr::dict({{"connectionName", table["connection"].text()},
                     {"connections", connections},
                     {"schema", table["schema"].text()},
                     {"table", table["table"].text()},
                     {"days", table["timeout_days"].text()},
                     {"logLines", table["size_limit_lines"].text()},
                     {"columns", columns},
                     {"subjects", subjects}});
}

void readLogTables(Project &project, const Setting &root, ir::Document &document) {
  Diagnostics::Subject subject(project.diagnostics, fmt::format("{} `{}`", root.tag(), document.name));
  Setting holder = document.isJob ? root : root["info"]["log"];
  Attr tables;
  for (const auto &[key, tag] : {std::pair{"run", document.isJob ? "job-log-table" : "trans-log-table"},
                                 {"parts", document.isJob ? "jobentry-log-table" : "step-log-table"}})
    if (isDefined(holder[tag]))
      tables.set(key, readTable(project, root, holder[tag]));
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
