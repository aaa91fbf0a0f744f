#include "frontend/javascript/script.h"

#include <fmt/core.h>

namespace ktrc::frontend::js {

Rows lowerOnEngine(Step &step, const Rows &, const ScriptStep &script, const Obstacle &reason) {
  step.settings().diagnostics().error(reason.location, "unsupported-script",
                                      fmt::format("uses {}, which ktrc does not support", reason.what));
  return {.layout = script.output};
}

} // namespace ktrc::frontend::js
