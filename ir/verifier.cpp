#include "ir/verifier.h"

#include "runtime/engine/operator.h"

#include <algorithm>
#include <unordered_map>

namespace ktrc::ir {
namespace {

class Verifier {
public:
  explicit Verifier(const Transformation &transformation)
      : transformation(transformation), produced(transformation.streams.size()) {}

  void run() {
    for (const Node &each : transformation.nodes) {
      node = &each;
      checkStep(each.step);
      for (const Input &input : each.inputs)
        checkInput(input);
      for (StreamId output : each.outputs) {
        require(!produced[indexOf(output)], "stream ${} has two producers", indexOf(output));
        produced[indexOf(output)] = true;
      }
      if (each.isStage())
        checkStage(each.stage);
      else
        checkOperator();
    }
  }

private:
  enum class Role : uint8_t { Value, Variable };

  template <class... Arguments>
  void require(bool holds, fmt::format_string<Arguments...> format, Arguments &&...arguments) const {
    if (!holds)
      fail("in step `{}`: {}", stepName, fmt::vformat(format, fmt::make_format_args(arguments...)));
  }

  void checkStep(StepId step) {
    require(indexOf(step) < transformation.steps.size(), "there is no step #{}", indexOf(step));
    stepName = transformation.steps[indexOf(step)].name;
  }

  Type typeOf(Ref value) const { return value == Ref::None ? Type::Void : transformation.values.type(value); }

  std::vector<Type> typesOf(StreamId stream) const {
    std::vector<Type> types;
    for (const Column &column : transformation.stream(stream).columns)
      types.push_back(column.type);
    return types;
  }

  std::vector<Type> typesOf(const std::vector<Ref> &values) const {
    std::vector<Type> types;
    for (Ref value : values)
      types.push_back(typeOf(value));
    return types;
  }

  void checkTypes(std::string_view what, const std::vector<Ref> &values, std::span<const Type> types) const {
    require(values.size() == types.size(), "{} takes {} values, not {}", what, types.size(), values.size());
    for (size_t i = 0; i < values.size(); ++i)
      require(types[i] == Type::Any || types[i] == typeOf(values[i]), "value {} of {} must be {}, not {}",
              i + 1, what, typeName(types[i]), typeName(typeOf(values[i])));
  }

  void checkInput(const Input &input) const {
    require(!input.streams.empty(), "an input has no stream");
    require(!input.isHeld || !node->isStage(), "a stage cannot hold its input");
    for (StreamId stream : input.afterStreams)
      require(produced[indexOf(stream)], "stream ${} is awaited before it is produced", indexOf(stream));
    for (StepId step : input.afterSteps)
      require(indexOf(step) < transformation.steps.size(), "there is no step #{} to await", indexOf(step));
    for (StreamId stream : input.streams) {
      require(produced[indexOf(stream)], "stream ${} is read before it is produced", indexOf(stream));
      require(typesOf(stream) == typesOf(input.streams.front()), "merged streams differ in their types");
      require(input.operands <= transformation.stream(stream).columns.size(), "an input lacks operands");
    }
  }

  void checkOperator() const {
    require(findOperatorKind(node->kind), "there is no operator `{}`", node->kind);
    for (StreamId output : node->outputs)
      for (const Column &column : transformation.stream(output).columns)
        if (const auto &from = column.carriedFrom) {
          require(from->port < node->inputs.size(), "a column is carried from a missing input");
          const auto &source = transformation.stream(node->inputs[from->port].streams.front()).columns;
          require(from->column < source.size() && source[from->column].type == column.type,
                  "a carried column does not match its source");
        }
  }

  void checkStage(const Stage &stage) {
    require(node->inputs.size() == 1, "a stage must have one input");
    checkTypes("the stage", stage.parameters, typesOf(node->inputs.front().streams.front()));
    visible.clear();
    for (Ref variable : stage.sharedVariables)
      define(variable, Role::Variable);
    mayEmit = false;
    for (const Instruction &instruction : stage.setup)
      check(instruction);
    mayEmit = true;
    checkBlock(stage.body, stage.parameters);
    checkBlock(stage.finish);
    for (const Function &each : stage.functions) {
      function = &each;
      checkBlock(each.body, each.parameters);
    }
    function = nullptr;
  }

  void define(Ref value, Role role) {
    require(typeOf(value) != Type::Any && typeOf(value) != Type::Void, "a value has no type");
    require(visible.emplace(value, role).second, "a value is defined twice");
  }

  void checkBlock(const Block &block, const std::vector<Ref> &parameters = {}) {
    for (Ref parameter : parameters)
      define(parameter, Role::Value);
    for (const Instruction &instruction : block)
      check(instruction);
    for (const Instruction &instruction : block)
      visible.erase(instruction.result);
    for (Ref parameter : parameters)
      visible.erase(parameter);
  }

  void checkOperands(const Instruction &instruction) const {
    std::string user = instruction.builtin ? "`" + spelling(*instruction.builtin) + "`" : "an instruction";
    for (size_t i = 0; Ref operand : instruction.operands) {
      bool wantsVariable = i++ == 0 && (instruction.op == Op::Get || instruction.op == Op::Set);
      require(operand != Ref::None, "operand {} of {} is missing", i, user);
      auto found = visible.find(operand);
      require(found != visible.end() || transformation.values.isConstant(operand),
              "operand {} of {} is not in scope", i, user);
      require((found != visible.end() && found->second == Role::Variable) == wantsVariable,
              "operand {} of {} must be a {}", i, user, wantsVariable ? "variable" : "value, not a variable");
    }
  }

  void checkCall(const Instruction &call) const {
    const Builtin &builtin = *call.builtin;
    std::vector<Type> parameters(builtin.parameters.begin(), builtin.parameters.end());
    if (builtin.variadic)
      parameters.resize(std::max(parameters.size() - 1, call.operands.size()), Type::Any);
    std::string name = "`" + spelling(builtin) + "`";
    checkTypes(name, call.operands, parameters);
    require(builtin.result == Type::Any || builtin.result == typeOf(call.result), "{} gives {}", name,
            typeName(builtin.result));
  }

  void check(const Instruction &instruction) {
    checkStep(instruction.step);
    checkOperands(instruction);
    const std::vector<Ref> &operands = instruction.operands;
    switch (instruction.op) {
    case Op::Call:
      checkCall(instruction);
      break;
    case Op::Var:
    case Op::Get:
      checkTypes("a variable", operands, {{typeOf(instruction.result)}});
      break;
    case Op::Set:
      checkTypes("`set`", operands, {{Type::Any, typeOf(operands.front())}});
      break;
    case Op::If:
      checkTypes("`if`", operands, {{Type::Boolean}});
      checkBlock(instruction.blocks[0]);
      return checkBlock(instruction.blocks[1]);
    case Op::Block:
    case Op::Loop:
      labels.push_back(instruction.index);
      checkBlock(instruction.blocks[0]);
      return labels.pop_back();
    case Op::Break:
      return require(std::ranges::count(labels, instruction.index) > 0, "`break` is outside its label");
    case Op::Try:
      checkBlock(instruction.blocks[0]);
      return checkBlock(instruction.blocks[1], {instruction.result});
    case Op::Invoke: {
      require(instruction.index < node->stage.functions.size(), "there is no such function");
      const Function &callee = node->stage.functions[instruction.index];
      checkTypes(callee.name, operands, typesOf(callee.parameters));
      require(typeOf(instruction.result) == callee.result, "{} gives {}", callee.name,
              typeName(callee.result));
      break;
    }
    case Op::Return:
      require(function, "`return` is outside a function");
      return checkTypes("`return`", operands, {&function->result, function->result != Type::Void});
    case Op::Emit: {
      auto stream = static_cast<StreamId>(instruction.index);
      require(mayEmit, "the setup cannot emit");
      require(std::ranges::count(node->outputs, stream) > 0, "${} is no output of the stage",
              instruction.index);
      return checkTypes("`emit`", operands, typesOf(stream));
    }
    case Op::Count:
      return;
    }
    if (instruction.result != Ref::None)
      define(instruction.result, instruction.op == Op::Var ? Role::Variable : Role::Value);
  }

  const Transformation &transformation;
  std::vector<bool> produced;
  const Node *node = nullptr;
  const Function *function = nullptr;
  std::string_view stepName;
  std::unordered_map<Ref, Role> visible;
  std::vector<uint32_t> labels;
  bool mayEmit = false;
};

} // namespace

void verify(const Module &module) {
  for (const Document &document : module.documents) {
    Verifier(document.transformation).run();
    for (const Hop &hop : document.job.hops)
      if (std::max(hop.from, hop.to) >= document.job.entries.size())
        fail("in job `{}`: a hop names a missing entry", document.name);
  }
}

} // namespace ktrc::ir
