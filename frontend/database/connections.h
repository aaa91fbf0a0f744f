// Finds the connection that a step or entry names.
#pragma once

#include "frontend/project.h"

namespace ktrc::frontend {

/// Its definition, as runtime/database/connection_settings.h describes it. It has the executable link the
/// driver. The setting holds the connection's name.
Attr findConnection(Project &project, const Setting &name);
/// The same where no connection is opened.
Attr findDefinition(Project &project, const Setting &name);
/// The list of a document's definitions, for a run to choose from. It has the executable link every driver.
Attr allConnections(Project &project, const Setting &root);

} // namespace ktrc::frontend
