// Writes the scalar code of one stage. Control flow takes callbacks, which write the nested blocks.
#pragma once

#include "ir/dataflow.h"
#include "runtime/engine/counters.h"

namespace ktrc::ir {

class Builder {
public:
  using Code = FunctionRef<void()>;
  using Expression = FunctionRef<Ref()>;

  /// Starts at the end of the stage's body.
  Builder(Transformation &transformation, Stage &stage, StepId step);

  Type typeOf(Ref value) const { return transformation.values.type(value); }
  /// The value, if it is a constant.
  std::optional<Value> constantValue(Ref value) const;

  // Constants belong to no block, and may be used anywhere.
  Ref constant(Type type, Value value);
  Ref null(Type type);
  Ref boolean(bool value);
  Ref integer(int64_t value);
  Ref number(double value);
  Ref string(std::string_view value);
  Ref settings(const Attr &value);

  /// Calls a built-in. One that returns any type returns that of its first argument of any type.
  Ref call(std::string_view builtin, std::vector<Ref> arguments = {});
  Ref callAs(Type result, std::string_view builtin, std::vector<Ref> arguments);

  Ref variable(Ref initial);
  Ref get(Ref variable);
  void set(Ref variable, Ref value);

  /// A null condition is false.
  void when(Ref condition, Code then, Code otherwise = {});
  /// Computes only the chosen value.
  Ref choose(Ref condition, Expression then, Expression otherwise);
  Ref both(Ref first, Expression second);
  Ref either(Ref first, Expression second);
  void block(FunctionRef<void(Label)> code);
  void loop(FunctionRef<void(Label)> code);
  void leave(Label label);
  /// Runs the code with each index from zero up to `count`.
  void repeat(Ref count, FunctionRef<void(Ref index)> code);
  void attempt(Code code, FunctionRef<void(Ref error)> handler);

  /// The block being written. Until it ends, `appendTo` adds to it from within a nested block, ahead of the
  /// instruction that holds that block. This declares a variable whose need shows only later.
  Block &currentBlock() const { return *current; }
  void appendTo(Block &target, Code code);

  /// Computes a value when the step initialises. The code may use only constants and other such values.
  Ref once(Expression code);
  void inSetup(Code code);
  /// A variable that persists between rows. Setting it makes the stage see rows in order.
  Ref state(Expression initial);
  /// Adds code that runs after the last row. It sees the setup's values and state, and may emit.
  void atFinish(Code code);
  /// The running step, as built-ins take it: `StepRun &`.
  Ref currentStep();

  /// Declares a function, so that it can be invoked before, or while, it is defined.
  uint32_t declareFunction(std::string name, const std::vector<Type> &parameters, Type result);
  void defineFunction(uint32_t function, FunctionRef<void(const std::vector<Ref> &parameters)> code);
  Ref invoke(uint32_t function, std::vector<Ref> arguments);
  void returnFromFunction(Ref value = Ref::None);
  Ref sharedVariable(Type type);

  void emit(StreamId stream, std::vector<Ref> row);
  void count(Counter counter);

protected:
  Transformation &transformation;
  Stage &stage;

private:
  Ref append(Instruction instruction, Type result = Type::Void);
  Block capture(Code code);
  void labelled(Op op, FunctionRef<void(Label)> code);

  StepId step;
  Block *current;
  /// Set while writing the setup.
  bool isInSetup = false;
  Ref stepObject = Ref::None;
};

} // namespace ktrc::ir
