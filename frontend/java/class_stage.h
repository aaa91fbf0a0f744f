// Writes the stage of a User Defined Java Class, and is the step that Kettle's API speaks to.
//
// A class pulls its rows, and a stage is pushed them. Where `processRow` calls `getRow` in one place, outside
// any loop, the stage runs it for each row, and after the last with a `getRow` that gives null. Any other
// class has its input gathered first, and is then run over that.
#pragma once

#include "frontend/java/compiler.h"

namespace ktrc::frontend::janino {

/// A step that a hop joins to the class, under the tags that the settings give it.
struct Neighbour {
  std::string name;
  std::vector<std::string> tags;
  Rows rows;
};

/// The step's settings.
struct ClassStep {
  const Class *main = nullptr;
  Layout input;
  /// The declared fields.
  Layout results;
  bool clearsFields = false;
  bool hasInput = false;
  std::vector<std::pair<std::string, std::string>> parameters;
  /// With any, a row of the stage is a number, which is zero for the input and else counts these from one,
  /// then the input's fields, and then the fields of each of these.
  std::vector<Neighbour> infos;
  std::vector<Neighbour> targets;
};

class ClassStage final : Host {
public:
  ClassStage(StageBuilder &b, ClassStep &settings, Program &program, Facts &facts);

  void write();
  const Compiler &compiler() const { return c; }

private:
  enum class Phase : uint8_t { Setup, FirstBlock, Row, Finish };
  /// The numbers of the layouts, which are also those of RowMetaInterface. Those of info steps follow.
  enum : uint8_t { InputLayout, OutputLayout, FirstInfoLayout };

  /// Rows that have arrived, as an array, and the index of the next one to be read.
  struct Queue {
    Ref rows = Ref::None;
    Ref next = Ref::None;
  };

  // class_stage.cpp
  void describeLayouts();
  const java::Member *findMethod(std::string_view name) const;
  Operands methodArguments(const java::Member &method);
  void writeSetup();
  void writeRow();
  void processRow(FunctionRef<void(Ref goesOn)> returning);
  bool hoistFirstBlock(const Node &statement);
  void writeFinish();
  void stopIfAsked();
  Operand arrivingRow(size_t layout);
  void enqueue(size_t layout);
  Ref dequeue(size_t layout);

  // step_methods.cpp
  Operand callNative(const java::Member &method, const Operands &arguments) override;
  std::optional<Ref> callStepMethod(std::string_view name, const Operands &arguments);
  void requireRows();
  Operand getRow();
  Ref getRowFrom(Ref rowSet);
  Row outgoingRow(const Operand &row, size_t layout);
  void putRow(const Operand &row);
  void putRowTo(const Row &row, Ref rowSet);
  void putError(const Operands &arguments);
  void addTo(Counter counter, Ref amount);
  void track(Counter counter, Ref amount);
  void refuseField(Ref side, Ref name);

  // row_methods.cpp
  /// The value that the code gives for the key, which is below `count`, or else null.
  Ref select(Ref key, size_t count, Type type, const std::function<Ref(size_t)> &code);
  /// The position of the text among the names, or -1.
  Ref positionOf(Ref text, const std::vector<std::string> &names, bool ignoresCase);
  Ref callLayoutMethod(std::string_view name, const Operands &arguments);
  Ref callFieldMethod(const java::Member &method, const Operands &arguments);
  Ref selectField(const java::Member &method, const Operands &arguments);
  Ref describeField(const java::Member &method, size_t layout, size_t position, const Operands &arguments);
  std::optional<Operand> callRowMethod(std::string_view name, const Operands &arguments);

  StageBuilder &b;
  ClassStep &settings;
  Facts &facts;
  Compiler c;
  Phase phase = Phase::Setup;
  /// As the fields travel, which for the input and the output may be lazily.
  std::vector<Layout> layouts;
  size_t inputShape = 0;
  /// By layout.
  std::vector<Queue> queues;
  std::map<Counter, Ref> counts;
  Ref isDone = Ref::None;
  Ref isStopping = Ref::None;
  Ref nextTarget = Ref::None;
  /// Whether this call of `processRow` has taken the row.
  Variable hasRow;
  int getRowCount = 0;
  bool isFirstBlockHoisted = false;
};

} // namespace ktrc::frontend::janino
