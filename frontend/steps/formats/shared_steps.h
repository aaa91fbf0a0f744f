// Pieces of lowering that several of the XML and JSON steps use.
#pragma once

#include "frontend/lowering/step.h"

namespace ktrc::frontend {

/// Moves the fields that an operator made behind those that it carried.
Rows withResultsLast(Step &step, const Rows &rows, size_t resultCount);
/// Reads how the step's `<file>` is named, for the runtime's RecordWriter.
Attr readRecordFiles(Step &step);

} // namespace ktrc::frontend
