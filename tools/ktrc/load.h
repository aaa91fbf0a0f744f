// The first half of every command: from files to optimised IR.
#pragma once

#include "ir/module.h"
#include "tools/ktrc/options.h"

namespace ktrc::tool {

/// Prints the diagnostics, and gives nothing if any is an error.
std::optional<ir::Module> loadModule(const Options &options);

/// The absolute folder of a file, with links resolved.
std::string realFolderOf(const std::string &file);

} // namespace ktrc::tool
