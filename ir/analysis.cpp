#include "ir/analysis.h"

#include <algorithm>
#include <unordered_set>

namespace ktrc::ir {

std::vector<Ref> slotsOf(const Stage &stage) {
  std::vector<Ref> slots;
  for (const Instruction &instruction : stage.setup)
    if (instruction.result != Ref::None && instruction.op != Op::Try)
      slots.push_back(instruction.result);
  return slots;
}

static void walkPastSetup(const Stage &stage, FunctionRef<void(const Instruction &)> visit) {
  forEachBlock(stage, [&](const Block &block) {
    if (&block != &stage.setup)
      walk(block, visit);
  });
}

std::vector<Ref> stateOf(const Stage &stage) {
  std::unordered_set<Ref> assigned;
  walkPastSetup(stage, [&](const Instruction &instruction) {
    if (instruction.op == Op::Set)
      assigned.insert(instruction.operands[0]);
  });
  std::vector<Ref> state = slotsOf(stage);
  std::erase_if(state, [&](Ref slot) { return !assigned.contains(slot); });
  return state;
}

Order orderOf(const Stage &stage) {
  Effect strongest = Effect::Pure;
  walkPastSetup(stage, [&](const Instruction &instruction) {
    if (instruction.op == Op::Call)
      strongest = std::max(strongest, instruction.builtin->effect);
  });
  if (strongest == Effect::Outside)
    return Order::Exclusive;
  bool inOrder = stage.ordered || strongest == Effect::Ordered || !stateOf(stage).empty();
  return inOrder ? Order::InOrder : Order::Parallel;
}

bool canFail(const Instruction &instruction) {
  return instruction.op == Op::Invoke || (instruction.op == Op::Call && instruction.builtin->canFail);
}

bool canFail(const Block &block) {
  bool found = false;
  walk(block, [&](const Instruction &instruction) { found |= canFail(instruction); });
  return found;
}

bool onlyCounts(const Stage &stage) {
  return stage.setup.empty() && stage.finish.empty() && !stage.ordered &&
         std::ranges::all_of(stage.body, [](const Instruction &instruction) {
           return instruction.op == Op::Count || instruction.op == Op::Emit;
         });
}

std::vector<uint32_t> countConsumers(const Transformation &transformation) {
  std::vector<uint32_t> consumers(transformation.streams.size());
  for (const Node &node : transformation.nodes)
    for (const Input &input : node.inputs)
      for (StreamId stream : input.streams)
        ++consumers[indexOf(stream)];
  return consumers;
}

} // namespace ktrc::ir
