#include "ir/builder.h"

#include "runtime/base/error.h"

#include <utility>

namespace ktrc::ir {

Builder::Builder(Transformation &transformation, Stage &stage, StepId step)
    : transformation(transformation), stage(stage), step(step), current(&stage.body) {}

std::optional<Value> Builder::constantValue(Ref value) const {
  if (!transformation.values.isConstant(value))
    return std::nullopt;
  return transformation.values.constant(value);
}

Ref Builder::constant(Type type, Value value) { return transformation.values.addConstant(type, value); }
Ref Builder::null(Type type) { return constant(type, {}); }
Ref Builder::boolean(bool value) { return constant(Type::Boolean, Value::ofInteger(value)); }
Ref Builder::integer(int64_t value) { return constant(Type::Integer, Value::ofInteger(value)); }
Ref Builder::number(double value) { return constant(Type::Number, Value::ofNumber(value)); }
Ref Builder::string(std::string_view value) { return constant(Type::String, Value::ofText(value)); }
Ref Builder::settings(const Attr &value) { return constant(Type::Settings, Value::ofText(value.print())); }

Ref Builder::append(Instruction instruction, Type result) {
  instruction.step = step;
  if (result != Type::Void)
    instruction.result = transformation.values.add(result);
  return current->emplace_back(std::move(instruction)).result;
}

void Builder::appendTo(Block &target, Code code) {
  Block *outer = std::exchange(current, &target);
  if (code)
    code();
  current = outer;
}

Block Builder::capture(Code code) {
  Block block;
  appendTo(block, code);
  return block;
}

static const Builtin &builtinNamed(std::string_view name) {
  const Builtin *builtin = findBuiltin(name);
  if (!builtin)
    fail("there is no built-in `{}`", name);
  return *builtin;
}

Ref Builder::call(std::string_view name, std::vector<Ref> arguments) {
  const Builtin &builtin = builtinNamed(name);
  Type result = builtin.result;
  for (size_t i = 0; result == Type::Any && i < builtin.parameters.size() && i < arguments.size(); ++i)
    if (builtin.parameters[i] == Type::Any)
      result = typeOf(arguments[i]);
  return append({.op = Op::Call, .builtin = &builtin, .operands = std::move(arguments)}, result);
}

Ref Builder::callAs(Type result, std::string_view name, std::vector<Ref> arguments) {
  return append({.op = Op::Call, .builtin = &builtinNamed(name), .operands = std::move(arguments)}, result);
}

Ref Builder::variable(Ref initial) { return append({.op = Op::Var, .operands = {initial}}, typeOf(initial)); }
Ref Builder::get(Ref variable) { return append({.op = Op::Get, .operands = {variable}}, typeOf(variable)); }
void Builder::set(Ref variable, Ref value) { append({.op = Op::Set, .operands = {variable, value}}); }

void Builder::when(Ref condition, Code then, Code otherwise) {
  Instruction branch{.op = Op::If, .operands = {condition}};
  branch.blocks.push_back(capture(then));
  branch.blocks.push_back(capture(otherwise));
  append(std::move(branch));
}

Ref Builder::choose(Ref condition, Expression then, Expression otherwise) {
  // The variable's type is known only once the first branch has been written.
  Ref result = Ref::None;
  Instruction branch{.op = Op::If, .operands = {condition}};
  branch.blocks.push_back(capture([&] {
    Ref value = then();
    result = transformation.values.add(typeOf(value));
    set(result, value);
  }));
  branch.blocks.push_back(capture([&] { set(result, otherwise()); }));
  append({.op = Op::Var, .result = result, .operands = {null(typeOf(result))}});
  append(std::move(branch));
  return get(result);
}

Ref Builder::both(Ref first, Expression second) {
  return choose(first, second, [&] { return boolean(false); });
}

Ref Builder::either(Ref first, Expression second) {
  return choose(first, [&] { return boolean(true); }, second);
}

void Builder::labelled(Op op, FunctionRef<void(Label)> code) {
  Instruction instruction{.op = op, .index = transformation.labelCount++};
  instruction.blocks.push_back(capture([&] { code(static_cast<Label>(instruction.index)); }));
  append(std::move(instruction));
}

void Builder::block(FunctionRef<void(Label)> code) { labelled(Op::Block, code); }
void Builder::loop(FunctionRef<void(Label)> code) { labelled(Op::Loop, code); }
void Builder::leave(Label label) { append({.op = Op::Break, .index = indexOf(label)}); }

void Builder::repeat(Ref count, FunctionRef<void(Ref)> code) {
  Ref next = variable(integer(0));
  loop([&](Label done) {
    Ref index = get(next);
    when(call("integer.less", {index, count}), {}, [&] { leave(done); });
    set(next, call("integer.add", {index, integer(1)}));
    code(index);
  });
}

void Builder::attempt(Code code, FunctionRef<void(Ref)> handler) {
  Instruction instruction{.op = Op::Try, .result = transformation.values.add(Type::Object)};
  instruction.blocks.push_back(capture(code));
  instruction.blocks.push_back(capture([&] { handler(instruction.result); }));
  append(std::move(instruction));
}

void Builder::inSetup(Code code) {
  bool wasInSetup = std::exchange(isInSetup, true);
  appendTo(wasInSetup ? *current : stage.setup, code);
  isInSetup = wasInSetup;
}

Ref Builder::once(Expression code) {
  Ref result = Ref::None;
  inSetup([&] { result = code(); });
  return result;
}

Ref Builder::state(Expression initial) {
  return once([&] { return variable(initial()); });
}

void Builder::atFinish(Code code) { appendTo(stage.finish, code); }

Ref Builder::currentStep() {
  // At the top of the setup, even if asked for from a block within it, so that all later code sees it.
  if (stepObject == Ref::None)
    appendTo(stage.setup, [&] { stepObject = call("step.at", {integer(indexOf(step))}); });
  return stepObject;
}

uint32_t Builder::declareFunction(std::string name, const std::vector<Type> &parameters, Type result) {
  Function function{.name = std::move(name), .result = result};
  for (Type type : parameters)
    function.parameters.push_back(transformation.values.add(type));
  stage.functions.push_back(std::move(function));
  return static_cast<uint32_t>(stage.functions.size() - 1);
}

void Builder::defineFunction(uint32_t function, FunctionRef<void(const std::vector<Ref> &)> code) {
  // The code may declare further functions, which moves this one.
  std::vector<Ref> parameters = stage.functions[function].parameters;
  bool wasInSetup = std::exchange(isInSetup, false);
  Block body = capture([&] { code(parameters); });
  isInSetup = wasInSetup;
  stage.functions[function].body = std::move(body);
}

Ref Builder::invoke(uint32_t function, std::vector<Ref> arguments) {
  return append({.op = Op::Invoke, .index = function, .operands = std::move(arguments)},
                stage.functions[function].result);
}

void Builder::returnFromFunction(Ref value) {
  append({.op = Op::Return, .operands = value == Ref::None ? std::vector<Ref>() : std::vector{value}});
}

Ref Builder::sharedVariable(Type type) {
  return stage.sharedVariables.emplace_back(transformation.values.add(type));
}

void Builder::emit(StreamId stream, std::vector<Ref> row) {
  append({.op = Op::Emit, .index = indexOf(stream), .operands = std::move(row)});
}

void Builder::count(Counter counter) { append({.op = Op::Count, .index = static_cast<uint32_t>(counter)}); }

} // namespace ktrc::ir
