// Waits in a way that a stop cuts short.
#pragma once

#include "runtime/engine/scope.h"

namespace ktrc {

/// Returns false, early, if the run is stopped.
bool sleepUnlessStopped(const Scope &scope, int64_t millis);

} // namespace ktrc
