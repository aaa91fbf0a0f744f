// A folder that holds a dynamic executable with all that it loads, and so runs on any Linux, or in an empty
// one.
#pragma once

#include "ir/module.h"

namespace ktrc::tool {

/// Moves the executable into `lib/` beside it, adds its libraries, and leaves a static starter in its place.
void bundle(const ir::Module &module, const std::string &executable, const std::string &supportFolder);

} // namespace ktrc::tool
