// Decides whether a script on the engine may run on all cores, each with an engine of its own.
#pragma once

#include "frontend/javascript/engine/usage.h"

namespace ktrc::frontend::js {

/// What may carry something from one row to the next, or change the outside world. In doubt, there is
/// something.
std::optional<Obstacle> findDependenceBetweenRows(const ScriptStep &script);

} // namespace ktrc::frontend::js
