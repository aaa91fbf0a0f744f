// The native back end. Its interface is free of LLVM.
#pragma once

#include "ir/module.h"

namespace ktrc::codegen {

struct NativeOptions {
  /// The folder that holds the runtime's archive and bitcode.
  std::string supportFolder;
  /// Keeps symbol names in the executable, for profilers and debuggers.
  bool keepSymbols = false;
};

/// The optimised LLVM IR, as text.
std::string compileToLlvm(const ir::Module &module, const NativeOptions &options);
/// An object file that defines `main`.
std::string compileToObject(const ir::Module &module, const NativeOptions &options);
/// Writes a static executable, or nothing.
void compileToExecutable(const ir::Module &module, const std::string &path, const NativeOptions &options);

} // namespace ktrc::codegen
