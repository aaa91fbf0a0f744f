// The dataflow IR: a transformation is a graph of nodes joined by streams of rows.
//
// There are two kinds of node. A stage runs scalar code for each row, and emits any number of rows on any of
// its streams; it covers mapping, filtering, routing and expanding. An operator names a class of the runtime.
#pragma once

#include "ir/scalar.h"
#include "runtime/base/attr.h"

namespace ktrc::ir {

/// A column of one of an operator's inputs.
struct InputColumn {
  uint32_t port;
  uint32_t column;
};

struct Column {
  /// Only for readers of the IR.
  std::string name;
  Type type;
  /// Set where an operator merely carries the column through, which lets it be pruned.
  std::optional<InputColumn> carriedFrom;
};

struct Stream {
  std::vector<Column> columns;
};

struct Input {
  /// Streams of the same types, merged.
  std::vector<StreamId> streams;
  /// An operator reads this many leading columns itself, and at most carries the others.
  uint32_t operands = 0;
  /// The operator emits nothing on account of these rows until it is drained.
  bool isHeld = false;
  /// No row arrives until these streams have ended, and these steps have finished and published their files.
  /// The pass `schedule` turns both into an order of nodes.
  std::vector<StreamId> afterStreams;
  std::vector<StepId> afterSteps;
};

struct Stage {
  /// The columns of the input row.
  std::vector<Ref> parameters;
  /// Variables that functions share with their callers. They do not persist: set them before use.
  std::vector<Ref> sharedVariables;
  /// Must see rows in order although no instruction shows it, as when it changes an object of its setup.
  bool ordered = false;
  /// Runs once, when steps initialise. It cannot emit.
  Block setup;
  Block body;
  /// Runs once, after the last row.
  Block finish;
  std::vector<Function> functions;
};

struct Node {
  StepId step{};
  /// A stage has exactly one.
  std::vector<Input> inputs;
  std::vector<StreamId> outputs;
  /// An operator's kind, such as "csv.read". Empty for a stage.
  std::string kind;
  Attr settings;
  Stage stage;

  bool isStage() const { return kind.empty(); }
};

/// One copy of a Kettle step. Past the front end it is only a label for logs and counters.
struct Step {
  std::string name;
  uint32_t copy = 0;
  uint32_t copies = 1;
  /// The name of the partition that the copy serves, if the step is partitioned.
  std::string partition;
};

struct Transformation {
  std::vector<Step> steps;
  std::vector<Stream> streams;
  /// In topological order, which is also the order in which sources run.
  std::vector<Node> nodes;
  ValueTable values;
  uint32_t labelCount = 0;

  Stream &stream(StreamId id) { return streams[indexOf(id)]; }
  const Stream &stream(StreamId id) const { return streams[indexOf(id)]; }
  StreamId addStream(std::vector<Column> columns = {});
};

/// Visits the setup, the body, the finish and each function's body.
void forEachBlock(const Stage &stage, FunctionRef<void(const Block &)> visit);
void walk(const Stage &stage, FunctionRef<void(const Instruction &)> visit);
void walkAndEdit(Stage &stage, FunctionRef<void(Instruction &)> visit);

} // namespace ktrc::ir
