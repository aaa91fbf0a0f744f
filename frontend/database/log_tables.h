// Reads a document's log tables, for runtime/database/log_tables.cpp.
#pragma once

#include "frontend/project.h"

namespace ktrc::frontend {

/// Sets `logTables`, if it has any.
void readLogTables(Project &project, const Setting &root, ir::Document &document);

} // namespace ktrc::frontend
