// Turns a module into an executable: one object for each transformation, compiled on all cores or taken from
// the cache, one for `main`, and the members of the runtime that those need.
#pragma once

#include "codegen/llvm/backend.h"
#include "ir/module.h"

namespace ktrc::codegen {

struct BuildOptions {
  /// The folder that holds the runtime's archives and bitcode, and the native back end.
  std::string supportFolder;
  /// Where objects are kept for later builds. Empty for nowhere.
  std::string cacheFolder;
  /// The executable holds the IR and the interpreter in place of native code.
  bool interpret = false;
  /// Keeps symbol names, for profilers and debuggers.
  bool keepSymbols = false;
};

/// All of the module's code, `main` included, as one unit.
std::string compileWhole(const ir::Module &module, UnitFormat format, const BuildOptions &options);
/// Writes the whole executable, or nothing.
void buildExecutable(const ir::Module &module, const std::string &path, const BuildOptions &options);

} // namespace ktrc::codegen
