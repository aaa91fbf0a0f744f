// The entry that runs SQL.
#include "runtime/database/script.h"
#include "runtime/job/entry.h"

namespace ktrc::db {

static bool runScript(EntryRun &run) {
  std::string script =
      run.settings["file"].isSet() ? readScript(run.expanded("file")) : run.settings["sql"].text();
  if (!script.empty())
    Connection::open(run.settings["connection"], run.variables)
        ->executeScript(run.flag("expand") ? run.variables.expand(script) : script, run.flag("asOne"));
  return true;
}
KTRC_ENTRY(db_script, runScript);

} // namespace ktrc::db
