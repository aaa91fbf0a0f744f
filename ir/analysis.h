// Questions that passes and both back ends ask about the IR.
#pragma once

#include "ir/dataflow.h"
#include "runtime/engine/plan.h"

namespace ktrc::ir {

/// The values and variables that a stage keeps for the whole run: those at the top of its setup.
std::vector<Ref> slotsOf(const Stage &stage);
/// The variables of the setup that later code sets.
std::vector<Ref> stateOf(const Stage &stage);
Order orderOf(const Stage &stage);

/// Whether the instruction itself, leaving aside its blocks, can throw.
bool canFail(const Instruction &instruction);
bool canFail(const Block &block);
/// Whether a stage does nothing but count rows and pass them on.
bool onlyCounts(const Stage &stage);

/// For each stream, how many inputs read it.
std::vector<uint32_t> countConsumers(const Transformation &transformation);

} // namespace ktrc::ir
