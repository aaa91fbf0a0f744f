// SQL. Its switches are T or F.
#include "frontend/database/connections.h"
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerSql(Entry &entry) {
  auto isOn = [&](std::string_view tag) { return sameName(entry[tag].text(), "T"); };
  entry.call("db.script")
      .set("connection", findConnection(entry.project, entry["connection"]))
      .set("expand", isOn("useVariableSubstitution"))
      .set("asOne", isOn("sendOneStatement"));
  entry.element.ignore({"sql", "sqlfilename"});
  if (isOn("sqlfromfile"))
    entry.text("file", "sqlfilename");
  else
    entry.text("sql", "sql");
}
KTRC_JOB_ENTRY(SQL, lowerSql);

} // namespace ktrc::frontend
