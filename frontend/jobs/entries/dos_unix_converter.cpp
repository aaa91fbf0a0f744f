// Convert file between Windows and Unix.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerDosUnixConverter(Entry &entry) {
  entry.call("files.convert_line_endings")
      .fields("lines",
              {{"name", "source_filefolder"}, {"wildcard", "wildcard"}, {"direction", "ConversionType"}})
      .sortingOptions("success_if_error_files_less", "only_processed_filenames", "only_error_filenames");
}
KTRC_JOB_ENTRY(DOS_UNIX_CONVERTER, lowerDosUnixConverter);

} // namespace ktrc::frontend
