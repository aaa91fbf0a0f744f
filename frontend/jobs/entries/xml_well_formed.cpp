// Check if XML file is well formed.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerXmlWellFormed(Entry &entry) {
  entry.call("xml.well_formed")
      .fields("lines", {{"name", "source_filefolder"}, {"wildcard", "wildcard"}})
      .sortingOptions("success_if_bad_formed_files_less", "only_well_formed_filenames",
                      "only_bad_formed_filenames");
}
KTRC_JOB_ENTRY(XML_WELL_FORMED, lowerXmlWellFormed);

} // namespace ktrc::frontend
