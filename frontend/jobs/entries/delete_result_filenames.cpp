// Delete filenames from result.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerDeleteResultFilenames(Entry &entry) {
  entry.call("result.forget_files").flag("selective", "specify_wildcard");
  entry.element.ignore({"foldername", "wildcard", "wildcardexclude"});
  if (entry["specify_wildcard"].flag())
    entry.text("wildcard", "wildcard").text("exclude", "wildcardexclude");
}
KTRC_JOB_ENTRY(DELETE_RESULT_FILENAMES, lowerDeleteResultFilenames);

} // namespace ktrc::frontend
