// Lowers a job to a graph of entries and hops.
#pragma once

#include "frontend/project.h"

namespace ktrc::frontend {

/// Accounts for all of the document but its name and parameters. It loads children through the project, so
/// `document` must not be an element of the module's list meanwhile, and its settings must hold `path` and
/// `parameters`.
void lowerJob(Project &project, const Setting &root, ir::Document &document);

} // namespace ktrc::frontend
