// Shell.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerShell(Entry &entry) {
  entry.call("shell.run").invocation().text("folder", "work_directory");
  entry.element.ignore({"script", "filename"});
  if (entry["insertScript"].flag())
    entry.set("script", entry["script"].text());
  else
    entry.text("file", "filename");
}
KTRC_JOB_ENTRY(SHELL, lowerShell);

} // namespace ktrc::frontend
