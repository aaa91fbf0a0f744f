// Calls of built-ins that a stage uses too often to inline, as a wide row does. Passing cells through memory
// would cost more than most of them do, so each is inlined once, into a function that takes registers.
#pragma once

#include "codegen/llvm/cell_builder.h"

#include <map>

namespace ktrc::codegen {

class OutlinedCalls {
public:
  struct Call {
    llvm::Function *function;
    std::vector<llvm::Value *> arguments;
  };

  /// The function returns the three parts of the result's cell.
  Call prepare(llvm::Function &builtin, llvm::Value *context, llvm::ArrayRef<Cell> operands, Type result);

private:
  /// For each part of each operand, the constant that the function has built in, or null.
  using Known = std::vector<llvm::Value *>;

  std::map<std::tuple<llvm::Function *, Type, Known>, llvm::Function *> functions;
};

} // namespace ktrc::codegen
