// Edits that several passes make.
#pragma once

#include "ir/dataflow.h"

#include <unordered_map>

namespace ktrc::ir {

using Replacements = std::unordered_map<Ref, Ref>;

void replaceOperands(Instruction &instruction, const Replacements &replacements);
void moveAppend(Block &target, Block source);
void editBlocks(Stage &stage, FunctionRef<void(Block &)> edit);

/// Removes the code whose results are unused and that can neither fail nor be observed.
void removeDeadCode(Stage &stage);

} // namespace ktrc::ir
