// XSD validator.
#include "frontend/jobs/entry.h"
#include "frontend/lowering/encodings.h"

namespace ktrc::frontend {

static void lowerXsdEntry(Entry &entry) {
  linkAllEncodings(entry.project);
  entry.call("xsd.validate_file")
      .text("xml", "xmlfilename")
      .text("xsd", "xsdfilename")
      .flag("allowsDocumentType", "allowExternalEntities");
}
KTRC_JOB_ENTRY(XSD_VALIDATOR, lowerXsdEntry);

} // namespace ktrc::frontend
