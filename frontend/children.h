// Finds the jobs and transformations that others call, and compiles them in.
#pragma once

#include "frontend/project.h"

namespace ktrc::frontend {

/// Loads the child that `name` stands for, and gives the reference that the runtime's `findChild` takes.
/// Variables in the name take their values from the caller's folder and parameter defaults. A child that
/// cannot be found is reported at `where`.
Attr referToChild(Project &project, const ir::Document &caller, const Setting &where,
                  const std::string &name);

} // namespace ktrc::frontend
