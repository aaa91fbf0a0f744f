#pragma once

#include "ir/module.h"

namespace ktrc::ir {

/// Checks types, scopes and the order of nodes. Throws an Error that names the first fault and its step.
void verify(const Module &module);

} // namespace ktrc::ir
