// Finds whether rows change an object that the setup made, in which case they must take turns.
#include "frontend/java/compiler.h"

namespace ktrc::frontend::janino {
namespace {

class Reach {
public:
  Reach(const ir::Stage &stage, const ir::ValueTable &values, const std::vector<Ref> &variables)
      : stage(stage), values(values), shared(variables.begin(), variables.end()) {}

  bool changesAny() {
    for (size_t before = SIZE_MAX; before != progress();) {
      before = progress();
      follow(stage.body, 0);
      for (uint32_t function : std::set(called))
        follow(stage.functions[function].body, function);
    }
    return isChanged;
  }

private:
  size_t progress() const { return shared.size() + called.size() + returningShared.size(); }

  void share(Ref value) {
    if (value != Ref::None && (values.type(value) == Type::Object || values.type(value) == Type::Binary))
      shared.insert(value);
  }

  void follow(const ir::Block &block, uint32_t function) {
    ir::walk(block, [&](const ir::Instruction &instruction) {
      if (instruction.op == ir::Op::Invoke) {
        called.insert(instruction.index);
        if (returningShared.contains(instruction.index))
          share(instruction.result);
      }
      for (size_t i = 0; i < instruction.operands.size(); ++i) {
        if (!shared.contains(instruction.operands[i]))
          continue;
        if (instruction.op == ir::Op::Invoke)
          share(stage.functions[instruction.index].parameters[i]);
        else if (instruction.op == ir::Op::Return)
          returningShared.insert(function);
        else
          share(instruction.op == ir::Op::Set ? instruction.operands[0] : instruction.result);
        isChanged |= instruction.builtin && instruction.builtin->effect >= Effect::Mutates;
      }
    });
  }

  const ir::Stage &stage;
  const ir::ValueTable &values;
  /// The values and variables that may be, or may lead to, a shared object.
  std::set<Ref> shared;
  std::set<uint32_t> called;
  std::set<uint32_t> returningShared;
  bool isChanged = false;
};

} // namespace

bool changesObjectsOf(const ir::Stage &stage, const ir::ValueTable &values,
                      const std::vector<Ref> &variables) {
  return Reach(stage, values, variables).changesAny();
}

} // namespace ktrc::frontend::janino
