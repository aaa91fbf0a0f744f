// The table of files and wildcards that many input steps have.
#pragma once

#include "frontend/source/setting.h"
#include "runtime/base/attr.h"

namespace ktrc::frontend {

/// Reads a step's `<file>`, giving the list that the runtime's `listFiles` takes.
Attr readFileSelections(const Setting &file);

} // namespace ktrc::frontend
