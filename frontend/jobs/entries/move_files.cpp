// Move files.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerMoveFiles(Entry &entry) {
  entry.call("files.move")
      .transferLines()
      .flag("emptyFolders", "move_empty_folders")
      .flag("flatten", "DoNotKeepFolderStructure")
      .flag("simulate", "simulate")
      .stamp("stamp", {})
      .successCondition("nr_errors_less_than")
      .choice("ifExists", "iffileexists",
              {"do_nothing", "overwrite_file", "unique_name", "delete_file", "move_file", "fail"});
  // Where a file goes when its target is taken.
  entry.text("asideFolder", "destinationFolder")
      .flag("createAsideFolder", "create_move_to_folder")
      .choice("ifAsideExists", "ifmovedfileexists", {"do_nothing", "overwrite_file", "unique_name", "fail"})
      .stamp("asideStamp", {"add_moved_date", "add_moved_time", "SpecifyMoveFormat", "moved_date_time_format",
                            "AddMovedDateBeforeExtension"});
}
KTRC_JOB_ENTRY(MOVE_FILES, lowerMoveFiles);

} // namespace ktrc::frontend
