// Process result filenames: copies, moves or deletes the files.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerProcessResultFilenames(Entry &entry) {
  entry.call("result.process_files")
      .choice("action", "action", {"copy", "move", "delete"})
      .text("folder", "destination_folder")
      .flag("createFolder", "CreateDestinationFolder")
      .flag("overwrite", "OverwriteFile")
      .flag("forgetSource", "RemovedSourceFilename")
      .flag("addTarget", "AddDestinationFilename")
      .stamp("stamp", {})
      .successCondition("nr_errors_less_than");
  entry.element.ignore({"foldername", "wildcard", "wildcardexclude"});
  if (entry["specify_wildcard"].flag())
    entry.text("wildcard", "wildcard").text("exclude", "wildcardexclude");
}
KTRC_JOB_ENTRY(COPY_MOVE_RESULT_FILENAMES, lowerProcessResultFilenames);

} // namespace ktrc::frontend
