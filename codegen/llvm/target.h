// LLVM's optimiser and code generator, set up for any x86-64-v2 CPU.
#pragma once

#include <memory>
#include <string>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace ktrc::codegen {

class Target {
public:
  Target();
  ~Target();

  /// Gives a new module the target's triple and data layout.
  void adopt(llvm::Module &module) const;
  void optimize(llvm::Module &module) const;
  std::string emitObject(llvm::Module &module) const;

private:
  std::unique_ptr<llvm::TargetMachine> machine;
};

} // namespace ktrc::codegen
