#include "ir/passes/rewrite.h"

#include "ir/analysis.h"

#include <algorithm>

namespace ktrc::ir {

void replaceOperands(Instruction &instruction, const Replacements &replacements) {
  for (Ref &operand : instruction.operands)
    if (auto found = replacements.find(operand); found != replacements.end())
      operand = found->second;
}

void moveAppend(Block &target, Block source) {
  target.insert(target.end(), std::move_iterator(source.begin()), std::move_iterator(source.end()));
}

void editBlocks(Stage &stage, FunctionRef<void(Block &)> edit) {
  forEachBlock(stage, [&](const Block &block) { edit(const_cast<Block &>(block)); });
}

namespace {

class DeadCodeRemover {
public:
  /// Sweeps backwards, so that a chain of dead values goes in one round.
  bool sweep(Stage &stage) {
    walk(stage, [&](const Instruction &instruction) { countUses(instruction, 1); });
    editBlocks(stage, [&](Block &block) { sweep(block); });
    return changed;
  }

private:
  void countUses(const Instruction &instruction, int amount) {
    for (size_t i = instruction.op == Op::Set ? 1 : 0; i < instruction.operands.size(); ++i)
      reads[instruction.operands[i]] += amount;
    if (instruction.op == Op::Set)
      assignments[instruction.operands[0]] += amount;
  }

  bool isDead(const Instruction &instruction) {
    switch (instruction.op) {
    case Op::Call:
      return instruction.builtin->effect <= Effect::Reads && !canFail(instruction) &&
             reads[instruction.result] == 0;
    case Op::Var:
      return reads[instruction.result] == 0 && assignments[instruction.result] == 0;
    case Op::Get:
      return reads[instruction.result] == 0;
    case Op::Set:
      return reads[instruction.operands[0]] == 0;
    case Op::If:
    case Op::Block:
      return std::ranges::all_of(instruction.blocks, &Block::empty);
    default:
      return false;
    }
  }

  void sweep(Block &block) {
    Block kept;
    for (auto instruction = block.rbegin(); instruction != block.rend(); ++instruction) {
      for (Block &nested : instruction->blocks)
        sweep(nested);
      if (isDead(*instruction)) {
        countUses(*instruction, -1);
        changed = true;
      } else {
        kept.push_back(std::move(*instruction));
      }
    }
    std::ranges::reverse(kept);
    block = std::move(kept);
  }

  std::unordered_map<Ref, int> reads;
  std::unordered_map<Ref, int> assignments;
  bool changed = false;
};

} // namespace

void removeDeadCode(Stage &stage) {
  while (DeadCodeRemover().sweep(stage)) {
  }
}

} // namespace ktrc::ir
