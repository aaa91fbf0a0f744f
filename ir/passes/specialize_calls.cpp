#include "ir/passes/passes.h"
#include "ir/passes/rewrite.h"
#include "runtime/base/ascii.h"

#include <algorithm>

namespace ktrc::ir {
namespace {

class Specializer {
public:
  explicit Specializer(ValueTable &values) : values(values) {}

  void run(Stage &stage) {
    walkAndEdit(stage, [&](Instruction &instruction) { chooseByName(instruction); });
    editBlocks(stage, [&](Block &block) {
      if (&block != &stage.setup)
        hoistFrom(block);
    });
    // At the front, since the setup may invoke the functions that they come from.
    moveAppend(hoisted, std::move(stage.setup));
    stage.setup = std::move(hoisted);
  }

private:
  void chooseByName(Instruction &call) const {
    constexpr std::string_view suffix = "named";
    if (call.op != Op::Call || !call.builtin->name.ends_with(suffix) || call.operands.empty() ||
        !values.isConstant(call.operands[0]) || values.type(call.operands[0]) != Type::String)
      return;
    std::string name(call.builtin->name.substr(0, call.builtin->name.size() - suffix.size()));
    name += asciiLower(values.constant(call.operands[0]).text());
    std::erase(name, '-');
    const Builtin *special = findBuiltin(name);
    if (special && special->result == call.builtin->result && special->effect == Effect::Pure &&
        std::ranges::equal(special->parameters, call.builtin->parameters.subspan(1))) {
      call.builtin = special;
      call.operands.erase(call.operands.begin());
    }
  }

  bool isInvariant(const Instruction &call) const {
    return call.op == Op::Call && call.builtin->effect == Effect::PerRun &&
           call.builtin->result == Type::Object && std::ranges::all_of(call.operands, [&](Ref operand) {
             return values.isConstant(operand) && values.type(operand) != Type::Object;
           });
  }

  Instruction repeated(Instruction call) {
    call.result = values.add(Type::Object);
    return call;
  }

  /// The setup keeps null where the call fails.
  void hoistAttempt(const Instruction &call) {
    StepId step = call.step;
    Ref variable = values.add(Type::Object);
    Instruction attempt = repeated(call);
    Instruction keep{.op = Op::Set, .step = step, .operands = {variable, attempt.result}};
    hoisted.push_back({.op = Op::Var,
                       .step = step,
                       .result = variable,
                       .operands = {values.addConstant(Type::Object, {})}});
    hoisted.push_back(
        {.op = Op::Try, .step = step, .result = values.add(Type::Object), .blocks = {{attempt, keep}, {}}});
    hoisted.push_back({.op = Op::Get, .step = step, .result = call.result, .operands = {variable}});
  }

  void hoistFrom(Block &block) {
    Block kept;
    for (Instruction &instruction : block) {
      for (Block &nested : instruction.blocks)
        hoistFrom(nested);
      if (!isInvariant(instruction)) {
        kept.push_back(std::move(instruction));
      } else if (!instruction.builtin->canFail) {
        hoisted.push_back(std::move(instruction));
      } else {
        hoistAttempt(instruction);
        StepId step = instruction.step;
        Ref failed = values.add(Type::Boolean);
        kept.push_back({.op = Op::Call,
                        .step = step,
                        .result = failed,
                        .builtin = findBuiltin("value.is_null"),
                        .operands = {instruction.result}});
        kept.push_back(
            {.op = Op::If, .step = step, .operands = {failed}, .blocks = {{repeated(instruction)}, {}}});
      }
    }
    block = std::move(kept);
  }

  ValueTable &values;
  Block hoisted;
};

} // namespace

void specializeCalls(Transformation &transformation) {
  for (Node &node : transformation.nodes)
    Specializer(transformation.values).run(node.stage);
}

} // namespace ktrc::ir
