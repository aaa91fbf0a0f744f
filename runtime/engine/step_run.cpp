#include "runtime/engine/step_run.h"

namespace ktrc {

std::string StepRun::subject() const { return std::string(name) + '.' + std::to_string(copy); }

void StepRun::log(LogLevel level, std::string_view text) const {
  if (scope->log.shows(level))
    scope->log.write(level, subject(), text);
}

} // namespace ktrc
