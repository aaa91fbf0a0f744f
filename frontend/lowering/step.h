// What the function that lowers a step kind works with: the step's settings, its hops, and ways to add nodes.
//
//   static void lowerDummy(Step &step) { step.output(step.input()); }
//   KTRC_STEP(Dummy, lowerDummy);
//
// The function runs once for each copy of the step, after those of the steps upstream. It need not count
// rows read or written, nor copy or distribute them: `input` and `output` do. After an error, it should go on
// with some harmless value, so that further errors are found; the IR is then thrown away.
#pragma once

#include "frontend/binding.h"
#include "frontend/lowering/stage_builder.h"
#include "runtime/base/registry.h"

namespace ktrc::frontend {

class Project;
class StepGraph;

struct OperatorInput {
  Rows rows;
  /// How many leading fields the operator reads itself. By default, all.
  std::optional<size_t> operands;
  /// The operator emits nothing on account of these rows until it is drained, which can save a buffer.
  bool isHeld = false;
};

struct OperatorOutput {
  /// The fields that the operator makes.
  Layout results;
  /// After them come, from each of these input ports, the fields past its operands.
  std::vector<uint32_t> carriedPorts;
};

class Step {
public:
  using StageCode = FunctionRef<void(StageBuilder &)>;

  Step(StepGraph &graph, size_t position, uint32_t copy);

  const std::string &name() const;
  uint32_t copy() const { return copyNumber; }
  uint32_t copies() const;
  /// The name of the partition that this copy serves, or nothing.
  std::string partition() const;
  Project &project() const;
  StepGraph &stepGraph() const { return graph; }
  ir::StepId label() const { return id; }
  /// The document's root, and the step's own element.
  Setting document() const;
  Setting settings() const;
  Setting operator[](std::string_view tag) const { return settings()[tag]; }
  /// A new field's description, with this step as its origin.
  FieldMeta newField(std::string name, Type type) const;

  /// The setting's text with its variables replaced, where that shapes the code, as a field's name does. If
  /// it holds any, the compiler gives it as it stands and makes the transformation late-bound. For a mere
  /// value, use `StageBuilder::expanded`, which keeps native code.
  std::string resolved(const Setting &setting) const;
  /// Asks the run for something else that shapes the code, such as "the columns of its query". The compiler
  /// gives nothing and makes the transformation late-bound; a run gives nothing after reporting a failure.
  /// Either way, go on or return: the step's output is taken to be unknown.
  std::optional<std::string> ask(const Setting &where, std::string_view unknown, Question question) const;

  /// Whether any hop, not yet claimed by `inputFrom`, arrives here.
  bool hasInput() const;
  /// The rows of all such hops. With none, there are no rows and no fields.
  Rows input();
  /// The same rows, with those of each hop and of each copy that feeds it kept apart.
  std::vector<Rows> separateInputs();
  /// Whether an error or late binding upstream hides the input's fields, so that a missing one is no news.
  bool inputIsUnknown() const;
  /// Claims the hop from the step that the setting names.
  Rows inputFrom(const Setting &source);
  /// The names of the steps that hops come from, and go to, in hop order. The error hop is left out.
  std::vector<std::string> sourceNames() const;
  std::vector<std::string> targetNames() const;
  bool hasErrorHop() const;

  /// Sends rows down every hop that `outputTo` does not claim, copying or distributing them.
  void output(const Rows &rows);
  /// Sends rows to the one step that the setting names.
  void outputTo(const Setting &target, const Rows &rows);

  /// Adds a stage, and returns its main stream. If the code never emits, `row` is emitted after it.
  Rows map(const Rows &rows, StageCode code);
  /// The usual step: one stage from `input` to `output`.
  void transform(StageCode code);
  /// The same, for a step that supports an error hop.
  void transform(std::string_view errorCode, StageCode code);

  /// The same rows, of which none comes until all of `awaited` have passed through whatever reads them. To
  /// wait for a stage's `finish` too, await what that stage emits.
  Rows after(const Rows &rows, const Rows &awaited);
  /// The same, until a copy of the step that the setting names has finished and published its files.
  Rows afterStep(const Rows &rows, const Setting &stepName, int64_t stepCopy);

  /// Adds one of the runtime's operators.
  std::vector<Rows> addOperator(std::string_view kind, Attr settings,
                                const std::vector<OperatorInput> &inputs,
                                const std::vector<OperatorOutput> &outputs);
  /// An operator with no input and one output.
  Rows source(std::string_view kind, Attr settings, Layout results);
  /// One row with no fields.
  Rows singleRow();

  /// Ends the lowering: routes what was sent, and reports hops that the step kind did not serve.
  void finish();

private:
  friend class StageBuilder;
  struct State;

  Rows receive(const std::vector<size_t> &hops);
  void send(const Rows &rows, const std::vector<size_t> &hops, bool distribute, bool counted);

  StepGraph &graph;
  size_t position;
  uint32_t copyNumber;
  ir::StepId id;
  std::shared_ptr<State> state;
};

struct StepKind {
  /// The `<type>` in the file.
  std::string_view id;
  void (*lower)(Step &step);
};

std::span<const StepKind> allStepKinds();

} // namespace ktrc::frontend

#define KTRC_STEP(id, function)                                                                              \
  KTRC_TABLE_ROW(ktrc_steps, ::ktrc::frontend::StepKind) step_##id = {#id, function}
