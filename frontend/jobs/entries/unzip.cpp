// Unzip file.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerUnzip(Entry &entry) {
  // A sign compares the member's size with that of the file that it would overwrite.
  constexpr std::string_view rules[] = {"SKIP", "<=>", "UNIQ", "FAIL", "<>", "=", ">", ">=", "<", "<="};
  size_t rule =
      entry["iffileexists"].choice({"SKIP", "OVERWRITE", "UNIQ", "FAIL", "OVERWRITE_DIFF_SIZE",
                                    "OVERWRITE_EQUAL_SIZE", "OVERWRITE_ZIP_BIG", "OVERWRITE_ZIP_BIG_EQUAL",
                                    "OVERWRITE_ZIP_BIG_SMALL", "OVERWRITE_ZIP_BIG_SMALL_EQUAL"});
  Attr line =
      Attr::dict({{"source", entry["zipfilename"].text()}, {"wildcard", entry["wildcardSource"].text()}});
  entry.call("zip.unpack")
      .archiveOptions("afterunzip", "create_move_to_directory")
      .set("lines", Attr::list({line}))
      .set("ifExists", rules[rule])
      .text("wildcard", "wildcard")
      .text("exclude", "wildcardexclude")
      .text("folder", "targetdirectory")
      .flag("createFolder", "createfolder")
      .flag("ownFolder", "rootzip")
      .flag("stampWithOriginalTime", "addOriginalTimestamp")
      .flag("keepTime", "setOriginalModificationDate")
      .successCondition("nr_limit");
}
KTRC_JOB_ENTRY(UNZIP, lowerUnzip);

} // namespace ktrc::frontend
