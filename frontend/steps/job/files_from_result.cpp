// Get files from result.
#include "frontend/lowering/step.h"

namespace ktrc::frontend {

static void lowerFilesFromResult(Step &step) {
  Layout layout;
  for (const char *name : {"type", "filename", "path", "parentorigin", "origin", "comment"})
    layout.push_back(step.newField(name, Type::String));
  layout.push_back(step.newField("timestamp", Type::Date));
  step.output(step.source("result.read_files", Attr::dict({}), layout));
}
KTRC_STEP(FilesFromResult, lowerFilesFromResult);

} // namespace ktrc::frontend
