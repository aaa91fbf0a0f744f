// Random values, from the operating system's generator, so that they may serve as keys.
#pragma once

#include "runtime/base/arena.h"

namespace ktrc {

/// Version 4.
Str randomUuid(Arena &arena);

} // namespace ktrc
