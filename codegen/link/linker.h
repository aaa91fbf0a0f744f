#pragma once

#include "codegen/link/executable.h"

namespace ktrc::codegen {

/// Runs lld on objects held in memory. `symbols` pull members out of the runtime's archive.
void linkExecutable(const std::vector<std::string> &objects, const std::vector<std::string> &symbols,
                    const std::string &path, const BuildOptions &options);

} // namespace ktrc::codegen
