// Checks that files are well-formed XML.
#include "runtime/job/file_work.h"
#include "runtime/xml/well_formed.h"

namespace ktrc {

static bool areWellFormed(EntryRun &run) {
  return treatEachFile(run, readLines(run, {"name", "wildcard"}), [](const std::string &path, const Line &) {
    Arena arena;
    if (std::string fault = findXmlFault(arena, path); !fault.empty())
      fail("'{}' is not well formed: {}", path, fault);
  });
}
KTRC_ENTRY(xml_well_formed, areWellFormed);

} // namespace ktrc
