#pragma once

#include "codegen/llvm/backend.h"

namespace ktrc::codegen {

/// Runs lld on objects held in memory. `symbols` pull members out of the runtime's archive.
void linkExecutable(const std::vector<std::string> &objects, const std::vector<std::string> &symbols,
                    const std::string &path, const NativeOptions &options);

} // namespace ktrc::codegen
