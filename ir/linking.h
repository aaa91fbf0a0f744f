// What a module asks of the linker, beyond the operators, entries and built-ins that it names.
#pragma once

#include "ir/module.h"

namespace ktrc::ir {

/// Makes the executable hold a symbol of the runtime that its code does not name.
void requireSymbol(Module &module, std::string_view symbol);
/// Makes the executable dynamic, and has it load a library such as "libpq.so.5" when it starts.
void requireSharedLibrary(Module &module, std::string_view fileName);
std::vector<std::string> sharedLibrariesOf(const Module &module);

} // namespace ktrc::ir
