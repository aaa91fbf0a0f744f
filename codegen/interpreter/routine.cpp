#include "codegen/interpreter/routine.h"

#include "ir/analysis.h"

#include <algorithm>
#include <unordered_map>

namespace ktrc::codegen {
namespace {

using ir::Ref;

class Planner {
public:
  Planner(const ir::ValueTable &values, const ir::Stage &stage, StageRoutines &routines)
      : values(values), routines(routines) {
    placeAll(ir::slotsOf(stage), Place::Space::Slot);
    placeAll(stage.sharedVariables, Place::Space::Shared);
  }

  Routine plan(const ir::Block &block, const std::vector<Ref> &parameters = {}) {
    placeAll(parameters, Place::Space::Parameter);
    freeRegisters.clear();
    // The first register takes the results that nobody wants.
    registerCount = 1;
    std::vector<Operation> body = planBlock(block);
    return {std::move(body), registerCount};
  }

private:
  void placeAll(const std::vector<Ref> &refs, Place::Space space) {
    for (uint32_t i = 0; Ref ref : refs)
      places[ref] = {space, i++};
  }

  Place placeOf(Ref ref) {
    auto [found, isNew] = places.try_emplace(ref);
    if (isNew && values.isConstant(ref)) {
      found->second = {Place::Space::Constant, static_cast<uint32_t>(routines.constants.size())};
      routines.constants.push_back(routines.constantBytes.copy(values.constant(ref), values.type(ref)));
    } else if (isNew && freeRegisters.empty()) {
      found->second.index = registerCount++;
    } else if (isNew) {
      found->second.index = freeRegisters.back();
      freeRegisters.pop_back();
    }
    return found->second;
  }

  /// For each instruction, the block's own values that are last used by it or within it.
  static std::vector<std::vector<Ref>> findDeaths(const ir::Block &block) {
    std::unordered_map<Ref, size_t> lastUse;
    for (size_t i = 0; i < block.size(); ++i) {
      auto noteUses = [&](const ir::Instruction &user) {
        for (Ref operand : user.operands)
          if (auto found = lastUse.find(operand); found != lastUse.end())
            found->second = i;
      };
      noteUses(block[i]);
      for (const ir::Block &nested : block[i].blocks)
        ir::walk(nested, noteUses);
      if (block[i].result != Ref::None)
        lastUse[block[i].result] = i;
    }
    std::vector<std::vector<Ref>> deaths(block.size());
    for (const ir::Instruction &instruction : block)
      if (instruction.result != Ref::None)
        deaths[lastUse[instruction.result]].push_back(instruction.result);
    return deaths;
  }

  std::vector<Operation> planBlock(const ir::Block &block) {
    std::vector<std::vector<Ref>> deaths = findDeaths(block);
    std::vector<Operation> operations;
    for (size_t i = 0; i < block.size(); ++i) {
      operations.push_back(planInstruction(block[i]));
      for (Ref dead : deaths[i])
        if (Place place = places[dead]; place.space == Place::Space::Register)
          freeRegisters.push_back(place.index);
    }
    return operations;
  }

  Operation planInstruction(const ir::Instruction &instruction) {
    Operation operation{instruction.op, indexOf(instruction.step), instruction.index};
    for (Ref operand : instruction.operands)
      operation.operands.push_back(placeOf(operand));
    if (instruction.result != Ref::None)
      operation.result = placeOf(instruction.result);
    if (const Builtin *builtin = instruction.builtin) {
      operation.single = builtin->function;
      auto found = std::ranges::find(allLaneBuiltins(), builtin->function, &LaneBuiltin::single);
      if (found != allLaneBuiltins().end() && !builtin->variadic)
        operation.lanes = found->function;
    }
    if (instruction.op == ir::Op::Break)
      operation.index = static_cast<uint32_t>(std::find(labels.rbegin(), labels.rend(), instruction.index) -
                                              labels.rbegin());
    bool isLabelled = instruction.op == ir::Op::Block || instruction.op == ir::Op::Loop;
    if (isLabelled)
      labels.push_back(instruction.index);
    for (const ir::Block &nested : instruction.blocks)
      operation.blocks.push_back(planBlock(nested));
    if (isLabelled)
      labels.pop_back();
    return operation;
  }

  const ir::ValueTable &values;
  StageRoutines &routines;
  std::unordered_map<Ref, Place> places;
  std::vector<uint32_t> freeRegisters;
  std::vector<uint32_t> labels;
  uint32_t registerCount = 0;
};

} // namespace

StageRoutines::StageRoutines(const ir::Transformation &transformation, const ir::Stage &stage)
    : sharedCount(stage.sharedVariables.size()) {
  Planner planner(transformation.values, stage, *this);
  setup = planner.plan(stage.setup);
  rows = planner.plan(stage.body, stage.parameters);
  finish = planner.plan(stage.finish);
  for (const ir::Function &function : stage.functions)
    functions.push_back(planner.plan(function.body, function.parameters));
}

} // namespace ktrc::codegen
