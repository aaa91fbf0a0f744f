#include "ir/analysis.h"
#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"
#include "runtime/base/context.h"
#include "runtime/base/error.h"

#include <algorithm>
#include <unordered_set>

namespace ktrc::ir {
namespace {

class Folder {
public:
  explicit Folder(ValueTable &values) : values(values) {}

  /// Returns whether a branch was resolved, which may settle more variables.
  bool fold(Stage &stage) {
    walk(stage, [&](const Instruction &instruction) {
      if (instruction.op == Op::Set)
        assigned.insert(instruction.operands[0]);
      if (instruction.op == Op::Break)
        leftLabels.insert(instruction.index);
    });
    for (const Function &function : stage.functions)
      walk(function.body, [&](const Instruction &instruction) {
        if (instruction.op == Op::Set)
          assignedByFunctions.insert(instruction.operands[0]);
      });
    editBlocks(stage, [&](Block &block) { fold(block, {}); });
    return resolvedBranch;
  }

private:
  bool evaluate(const Instruction &call) {
    if (call.builtin->effect != Effect::Pure || call.result == Ref::None ||
        !std::ranges::all_of(call.operands, [&](Ref operand) { return values.isConstant(operand); }))
      return false;
    if (Type type = values.type(call.result); type == Type::Object || type == Type::Builder)
      return false;
    std::vector<Value> arguments;
    for (Ref operand : call.operands)
      arguments.push_back(values.constant(operand));
    Value result;
    try {
      call.builtin->function(context, arguments.data(), static_cast<uint32_t>(arguments.size()), result);
    } catch (const Error &) {
      return false;
    }
    replacements[call.result] = values.addConstant(values.type(call.result), result);
    return true;
  }

  /// The block that stands for the whole instruction, if that is known.
  Block *resolve(Instruction &instruction) {
    if (instruction.op == Op::If && values.isConstant(instruction.operands[0])) {
      Value condition = values.constant(instruction.operands[0]);
      return &instruction.blocks[!condition.isNull() && condition.integer ? 0 : 1];
    }
    if ((instruction.op == Op::Try && !canFail(instruction.blocks[0])) ||
        (instruction.op == Op::Block && !leftLabels.contains(instruction.index)))
      return instruction.blocks.data();
    return nullptr;
  }

  /// Forgets the variables that the instruction, or any within it, may set.
  void forget(const Instruction &instruction, Replacements &known) const {
    if (instruction.op == Op::Set)
      known.erase(instruction.operands[0]);
    if (instruction.op == Op::Invoke)
      std::erase_if(known, [&](const auto &entry) { return assignedByFunctions.contains(entry.first); });
    for (const Block &nested : instruction.blocks)
      for (const Instruction &inner : nested)
        forget(inner, known);
  }

  /// `known` tells what variables are sure to hold.
  void fold(Block &block, Replacements known) {
    Block folded;
    for (Instruction &instruction : block) {
      replaceOperands(instruction, replacements);
      if (instruction.op == Op::Call && evaluate(instruction))
        continue;
      if (instruction.op == Op::Var)
        (assigned.contains(instruction.result) ? known : unassigned)[instruction.result] =
            instruction.operands[0];
      if (instruction.op == Op::Set)
        known[instruction.operands[0]] = instruction.operands[1];
      if (instruction.op == Op::Get && (forward(instruction, known) || forward(instruction, unassigned)))
        continue;
      // A loop's body and a handler may be entered after the blocks have set variables.
      if (instruction.op == Op::Loop || instruction.op == Op::Try)
        forget(instruction, known);
      for (Block &nested : instruction.blocks)
        fold(nested, known);
      if (instruction.op != Op::Set)
        forget(instruction, known);
      if (Block *taken = resolve(instruction)) {
        moveAppend(folded, std::move(*taken));
        resolvedBranch = true;
      } else {
        folded.push_back(std::move(instruction));
      }
    }
    block = std::move(folded);
  }

  bool forward(const Instruction &get, const Replacements &contents) {
    auto found = contents.find(get.operands[0]);
    if (found != contents.end())
      replacements[get.result] = found->second;
    return found != contents.end();
  }

  ValueTable &values;
  Context context;
  std::unordered_set<Ref> assigned;
  std::unordered_set<Ref> assignedByFunctions;
  std::unordered_set<uint32_t> leftLabels;
  /// The first values of the variables that are never set.
  Replacements unassigned;
  Replacements replacements;
  bool resolvedBranch = false;
};

} // namespace

void foldConstants(Transformation &transformation) {
  for (Node &node : transformation.nodes)
    while (Folder(transformation.values).fold(node.stage)) {
    }
}

} // namespace ktrc::ir
