// Lowers a transformation to the dataflow IR, one step after another, inferring row layouts on the way.
#pragma once

#include "frontend/project.h"

namespace ktrc::frontend {

/// Accounts for all of the document but its name and parameters.
void lowerTransformation(Project &project, const Setting &root, ir::Document &document);

} // namespace ktrc::frontend
