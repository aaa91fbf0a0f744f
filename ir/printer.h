#pragma once

#include "ir/module.h"

namespace ktrc::ir {

/// The module as text, which `parse` reads back. docs/architecture.md shows the syntax.
std::string print(const Module &module);
std::string print(const Document &document);

} // namespace ktrc::ir
