#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"

#include <utility>

namespace ktrc::ir {
namespace {

bool calls(const Instruction &instruction, std::string_view builtin) {
  return instruction.op == Op::Call && instruction.builtin->name == builtin;
}

class Dissolver {
public:
  explicit Dissolver(ValueTable &values) : values(values) {}

  /// Returns whether it dissolved any.
  bool run(Stage &stage) {
    findCandidates(stage);
    if (fields.empty())
      return false;
    editBlocks(stage, [&](Block &block) { rewrite(block); });
    return true;
  }

private:
  /// The class name and the layout come before the fields.
  static constexpr size_t firstField = 2;

  /// Those of the setup outlive a batch, which only the heap lets them do.
  void findCandidates(const Stage &stage) {
    forEachBlock(stage, [&](const Block &block) {
      if (&block != &stage.setup)
        walk(block, [&](const Instruction &instruction) {
          if (calls(instruction, "struct_new"))
            fields[instruction.result] = {instruction.operands.begin() + firstField,
                                          instruction.operands.end()};
        });
    });
    walk(stage, [&](const Instruction &instruction) {
      for (size_t i = 0; i < instruction.operands.size(); ++i)
        if (fields.contains(instruction.operands[i]) && (i > 0 || !isPlainUse(instruction)))
          fields.erase(instruction.operands[i]);
    });
  }

  static bool testsForNull(const Instruction &use) {
    return calls(use, "value_is_null") || calls(use, "value_is_present");
  }

  bool isPlainUse(const Instruction &use) {
    if (!calls(use, "struct_get") && !calls(use, "struct_set"))
      return testsForNull(use);
    const std::vector<Ref> &initial = fields[use.operands[0]];
    if (!values.isConstant(use.operands[1]) || indexIn(use) >= initial.size())
      return false;
    Ref moved = calls(use, "struct_get") ? use.result : use.operands[2];
    return values.type(moved) == values.type(initial[indexIn(use)]);
  }

  size_t indexIn(const Instruction &use) const { return values.constant(use.operands[1]).integer; }

  void rewrite(Block &block) {
    Block rewritten;
    for (Instruction &instruction : block) {
      replaceOperands(instruction, answers);
      for (Block &nested : instruction.blocks)
        rewrite(nested);
      StepId step = instruction.step;
      if (auto made = fields.find(instruction.result); made != fields.end()) {
        for (size_t i = 0; i < made->second.size(); ++i) {
          Ref initial = instruction.operands[firstField + i];
          made->second[i] = values.add(values.type(initial));
          rewritten.push_back(
              {.op = Op::Var, .step = step, .result = made->second[i], .operands = {initial}});
        }
      } else if (instruction.operands.empty() || !fields.contains(instruction.operands[0])) {
        rewritten.push_back(std::move(instruction));
      } else if (testsForNull(instruction)) {
        answers[instruction.result] =
            values.addConstant(Type::Boolean, Value::ofInteger(calls(instruction, "value_is_present")));
      } else if (Ref field = fields[instruction.operands[0]][indexIn(instruction)];
                 calls(instruction, "struct_get")) {
        rewritten.push_back({.op = Op::Get, .step = step, .result = instruction.result, .operands = {field}});
      } else {
        rewritten.push_back({.op = Op::Set, .step = step, .operands = {field, instruction.operands[2]}});
      }
    }
    block = std::move(rewritten);
  }

  ValueTable &values;
  /// For each struct that is to go, the first values of its fields, and once it is rewritten their variables.
  std::unordered_map<Ref, std::vector<Ref>> fields;
  Replacements answers;
};

bool makesStructs(const Stage &stage) {
  bool found = false;
  walk(stage, [&](const Instruction &instruction) { found |= calls(instruction, "struct_new"); });
  return found;
}

} // namespace

void dissolveStructs(Transformation &transformation) {
  // Folding carries a struct past the variables that held it, which frees those that it held in turn.
  for (bool changed = true; std::exchange(changed, false);) {
    for (Node &node : transformation.nodes)
      if (makesStructs(node.stage)) {
        removeDeadCode(node.stage);
        changed |= Dissolver(transformation.values).run(node.stage);
      }
    if (changed)
      foldConstants(transformation);
  }
}

} // namespace ktrc::ir
