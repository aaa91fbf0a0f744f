// Runs one step's scripts on one engine, row by row.
#pragma once

#include "runtime/base/attr.h"
#include "runtime/quickjs/engine.h"

namespace ktrc::quickjs {

/// The rows that one run of a script has made for one hop. They lie in the batch's arena.
struct MadeRows {
  /// Room for one more row, all null. It counts once `count` is raised.
  Value *prepare(Arena &arena);

  size_t width = 0;
  size_t count = 0;
  size_t capacity = 0;
  Value *cells = nullptr;
};

struct Outcome {
  MadeRows passed;
  /// What `putError` got: the input's fields, then the count, description, fields and code.
  MadeRows rejected;
  /// What ended the script early. Rows made before that still count.
  const Error *error = nullptr;
};

class ScriptRunner {
public:
  /// frontend/javascript/engine_tier.cpp tells what the settings hold. The code is the bytecode of the start,
  /// main and end scripts, each perhaps empty, and then that of the prelude's files.
  ScriptRunner(Context &batch, StepRun &step, const Attr &settings, std::span<const Str> code);

  Outcome &runRow(Context &batch, std::span<const Value> fields);
  Outcome &finish(Context &batch);

private:
  enum class Binding : uint8_t { None, Wrapper, Primitive, KettleValue };

  struct Input {
    JSAtom name;
    Type type;
    /// Of its item in `row`.
    Str className;
    Binding binding;
    /// String, Number or Boolean, for a field that is wrapped.
    Handle constructor;
    /// In compatibility mode, the current row's Value.
    Handle kettleValue;
  };

  struct Output {
    std::string name;
    Type type;
    /// The result's variable, or else JS_ATOM_NULL.
    JSAtom variable;
    /// The input that it carries on, or else negative.
    int64_t source;
  };

  Outcome &guarded(Context &batch, FunctionRef<void()> code);
  void addRowFunctions(bool putsRows, bool putsErrors);
  Value cellOf(JSValue array, size_t position, Type type);
  void setGlobal(JSAtom name, Handle value);
  Handle variableOf(const Input &input, Value value);
  void bindRow(std::span<const Value> fields);
  void bind(std::span<const Value> fields);
  /// Whether the row goes on. Throws if the run is to end.
  bool checkStatus();
  Value valueOf(const Output &output, size_t position, std::span<const Value> fields);

  Engine engine;
  Handle start, main, end;
  std::vector<Input> inputs;
  std::vector<Output> outputs;
  bool isCompatible, isJobEntry, bindsRow, changesRow, usesRowLiterals;
  /// How many of the inputs make up `row`.
  size_t rowWidth;
  JSAtom rowName = engine.atom("row"), statusName = engine.atom("trans_Status");
  /// The array that `row` started as.
  Handle row;
  bool hasStarted = false;
  /// Known once a row has got through the script.
  std::optional<bool> hasStatus;
  Counters counters;
  Outcome *outcome = nullptr;
  Arena *batchArena = nullptr;
};

} // namespace ktrc::quickjs
