// The entry that runs SQL.
#include "runtime/database/connection.h"
#include "runtime/encoding/encoding.h"
#include "runtime/io/input_file.h"
#include "runtime/job/entry.h"

namespace ktrc::db {

static std::string readScript(const std::string &path) {
  Arena arena;
  Str bytes = arena.copy(readFile(path));
  Encoding encoding = Encoding::named("").afterByteOrderMark(bytes);
  return std::string(encoding.decodeChecked(arena, bytes));
}

static bool runScript(EntryRun &run) {
  std::string script =
      run.settings["file"].isSet() ? readScript(run.path("file")) : run.settings["sql"].text();
  if (!script.empty())
    Connection::open(run.settings["connection"], run.variables)
        ->executeScript(run.flag("expand") ? run.variables.expand(script) : script, run.flag("asOne"));
  return true;
}
KTRC_ENTRY(db_script, runScript);

} // namespace ktrc::db
