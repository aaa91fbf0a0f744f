// Writes down the part of a module that is data, for the runtime's Program to read. A back end adds the
// code of the stages, in the order in which they stand in the module.
#pragma once

#include "ir/module.h"

namespace ktrc::ir {

Attr describe(const Module &module);

/// The symbols of the runtime's operators and job entries that the module names.
std::vector<std::string> requiredSymbols(const Module &module);

std::string_view spelling(Hop::When when);

} // namespace ktrc::ir
