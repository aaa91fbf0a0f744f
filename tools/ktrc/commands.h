// The compiler's commands. Each returns the exit code, or throws.
#pragma once

#include "tools/ktrc/options.h"

namespace ktrc::tool {

int compile(const Options &options);
int run(const Options &options);
int explain(const Options &options);

} // namespace ktrc::tool
