// Evaluate files metrics.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerFilesMetrics(Entry &entry) {
  int64_t unitBytes = int64_t{1} << 10 * entry["scale"].choice({"bytes", "kbytes", "mbytes", "gbytes"});
  bool measuresSize = entry["evaluation_type"].choice({"size", "count"}) == 0;
  entry.call("files.measure")
      .comparison()
      .set("unitBytes", measuresSize ? unitBytes : 0)
      .choice("source", "source_files", {"files", "filenamesresult", "previousresult"})
      .fields("lines",
              {{"name", "source_filefolder"}, {"wildcard", "wildcard"}, {"subfolders", "include_subFolders"}})
      .text("wildcard", "result_filenames_wildcard")
      .text("fileField", "result_field_file")
      .text("wildcardField", "result_field_wildcard")
      .text("subfoldersField", "result_field_includesubfolders");
}
KTRC_JOB_ENTRY(EVAL_FILES_METRICS, lowerFilesMetrics);

} // namespace ktrc::frontend
