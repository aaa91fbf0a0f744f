#include "frontend/javascript/script.h"

namespace ktrc::frontend::js {

std::optional<Obstacle> lowerNatively(Step &step, const Rows &, const ScriptStep &, Rows &) {
  return Obstacle{step.settings().location(), "JavaScript"};
}

} // namespace ktrc::frontend::js
