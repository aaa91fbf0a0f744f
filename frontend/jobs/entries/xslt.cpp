// XSL transformation.
#include "frontend/jobs/entry.h"
#include "frontend/steps/formats/xslt_options.h"

namespace ktrc::frontend {

static void lowerXsltEntry(Entry &entry) {
  Attr files = Attr::dict({{"xml", entry["xmlfilename"].text()},
                           {"xsl", entry["xslfilename"].text()},
                           {"output", entry["outputfilename"].text()}});
  entry.call("xslt.transform_files")
      .set("options", readXsltOptions(entry.project, entry.element, entry["xsltfactory"]))
      .set("lines", Attr::list({files}))
      .flag("fromRows", "filenamesfromprevious")
      .flag("addToResult", "addfiletoresult")
      .set("ifExists", entry["iffileexists"].integer(-1));
}
KTRC_JOB_ENTRY(XSLT, lowerXsltEntry);

} // namespace ktrc::frontend
