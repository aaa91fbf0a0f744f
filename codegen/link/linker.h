#pragma once

#include "codegen/link/executable.h"

namespace ktrc::codegen {

struct LinkInputs {
  /// The bytes of object files.
  std::vector<std::string> objects;
  /// These pull members out of the runtime's archive.
  std::vector<std::string> symbols;
  /// With none, the executable is static.
  std::vector<std::string> sharedLibraries;
};

void linkExecutable(const LinkInputs &inputs, const std::string &path, const BuildOptions &options);

} // namespace ktrc::codegen
