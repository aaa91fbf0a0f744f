// Translates one stage's scalar IR to LLVM IR.
//
// A value is three SSA values, the fields of a runtime Value. A built-in is called through memory, the same
// way whether it is inlined or not; once it is, that memory dissolves into registers again.
#pragma once

#include "codegen/llvm/runtime_bitcode.h"
#include "ir/dataflow.h"

namespace ktrc::codegen {

/// Defines the stage's functions, and gives its NativeStage. Built-ins are inlined, smallest first, until
/// they would add more than `inlineBudget` LLVM instructions.
llvm::Constant *emitStage(llvm::Module &module, RuntimeBitcode &bitcode,
                          const ir::Transformation &transformation, const ir::Stage &stage,
                          const std::string &name, size_t inlineBudget);

} // namespace ktrc::codegen
