// The back end that needs no LLVM: it evaluates the IR, a group of rows per operation, on the same operators
// and built-ins as native code.
#pragma once

#include "ir/module.h"
#include "runtime/engine/program.h"

namespace ktrc::codegen {

/// The result does not refer to the module.
Program interpret(const ir::Module &module);

} // namespace ktrc::codegen

/// What the `main` of an executable calls when all of it is interpreted. `text` is its IR.
extern "C" int ktrc_interpreted_main(int argumentCount, const char *const *arguments, const char *text);
