// The scalar IR: typed, nullable values and structured control flow. Every language lowers to it.
//
// A value is defined once, and is visible from there to the end of its block. What changes lives in a
// variable. Values of a stage's setup are visible in the whole stage, and its variables persist between rows.
#pragma once

#include "runtime/base/builtin_table.h"
#include "runtime/base/function_ref.h"

#include <string>
#include <vector>

namespace ktrc::ir {

/// A value or variable: an index into its transformation's ValueTable.
enum class Ref : uint32_t { None = UINT32_MAX };
enum class Label : uint32_t {};
enum class StepId : uint32_t {};
enum class StreamId : uint32_t {};

template <class Id>
constexpr uint32_t indexOf(Id id) {
  return static_cast<uint32_t>(id);
}

class ValueTable {
public:
  Ref add(Type type);
  /// Any bytes are copied.
  Ref addConstant(Type type, Value value);

  size_t size() const { return entries.size(); }
  Type type(Ref ref) const { return entries[indexOf(ref)].type; }
  bool isConstant(Ref ref) const { return entries[indexOf(ref)].isConstant; }
  /// Its bytes last as long as the table.
  Value constant(Ref ref) const;

private:
  struct Entry {
    Type type;
    bool isConstant = false;
    Value value;
    std::vector<char> bytes;
  };
  std::vector<Entry> entries;
};

enum class Op : uint8_t {
  /// result = builtin(operands)
  Call,
  /// result = a variable that starts as operands[0]
  Var,
  /// result = the variable operands[0]
  Get,
  /// the variable operands[0] = operands[1]
  Set,
  /// blocks[0] if operands[0] is true, else blocks[1], also for null
  If,
  /// blocks[0], once; `index` is its label
  Block,
  /// blocks[0], until a Break names the label `index`
  Loop,
  Break,
  /// blocks[0]; if an instruction of the same step fails there, blocks[1], with the Error as result
  Try,
  /// result = the stage's function `index`(operands)
  Invoke,
  /// leaves a function, with operands[0] unless it is void
  Return,
  /// sends the row `operands` down the stream `index`
  Emit,
  /// adds one to the step's Counter `index`
  Count,
};

struct Instruction;
using Block = std::vector<Instruction>;

struct Instruction {
  Op op;
  /// The step that is counted, or blamed for a failure.
  StepId step{};
  Ref result = Ref::None;
  uint32_t index = 0;
  const Builtin *builtin = nullptr;
  std::vector<Ref> operands;
  std::vector<Block> blocks;
};

/// A script's function. It sees its parameters, the setup's values and the stage's shared variables.
struct Function {
  std::string name;
  std::vector<Ref> parameters;
  Type result = Type::Void;
  Block body;
};

/// Visits instructions in program order, each before those that it holds.
void walk(const Block &block, FunctionRef<void(const Instruction &)> visit);
void walkAndEdit(Block &block, FunctionRef<void(Instruction &)> visit);

/// The IR's spelling of a built-in's name.
std::string spelling(const Builtin &builtin);

} // namespace ktrc::ir
