// Finds the connection that a step or entry names.
#pragma once

#include "frontend/project.h"

namespace ktrc::frontend {

/// Its definition, as runtime/database/connection_settings.h describes it. It has the executable link the
/// driver. The setting holds the connection's name.
Attr findConnection(Project &project, const Setting &name);

} // namespace ktrc::frontend
