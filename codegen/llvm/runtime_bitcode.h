// The runtime's hot built-ins, as bitcode that stages inline.
#pragma once

#include <llvm/IR/Module.h>

#include <memory>

namespace ktrc::codegen {

class RuntimeBitcode {
public:
  RuntimeBitcode(llvm::LLVMContext &context, const std::string &path);

  /// How many LLVM instructions inlining the function would add, or zero if it has no bitcode.
  unsigned sizeOf(llvm::StringRef symbol);
  /// Gives the module private copies of the functions that it names. Call it once, last.
  void linkInto(llvm::Module &module);

private:
  std::unique_ptr<llvm::Module> bitcode;
};

} // namespace ktrc::codegen
