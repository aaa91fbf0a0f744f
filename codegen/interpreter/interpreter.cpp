#include "codegen/interpreter/interpreter.h"

#include "codegen/interpreter/evaluator.h"
#include "ir/analysis.h"
#include "ir/describe.h"
#include "runtime/engine/batch.h"

namespace ktrc::codegen {
namespace {

class InterpretedCode final : public StageCode {
public:
  InterpretedCode(const ir::Transformation &transformation, const ir::Stage &stage)
      : routines(transformation, stage), rowsAreIndependent(ir::orderOf(stage) == Order::Parallel) {}

  void setup(const StageFrame &frame) const override { runOnce(routines.setup, frame); }
  void finish(const StageFrame &frame) const override { runOnce(routines.finish, frame); }

  void rows(const StageFrame &frame) const override {
    const Batch &input = *frame.input;
    size_t next = 0;
    if (rowsAreIndependent && input.size > 1) {
      Evaluator groups(routines, routines.rows, frame, Evaluator::mostLanes);
      for (size_t count = 0; next < input.size; next += count) {
        count = std::min(Evaluator::mostLanes, input.size - next);
        if (!groups.tryRows(input, next, count))
          break;
      }
    }
    if (next == input.size)
      return;
    Evaluator single(routines, routines.rows, frame, 1);
    for (; next < input.size; ++next)
      single.runRow(input.row(next), input.origins[next]);
  }

private:
  void runOnce(const Routine &routine, const StageFrame &frame) const {
    Evaluator(routines, routine, frame, 1).runRow(nullptr, frame.context->origin);
  }

  StageRoutines routines;
  bool rowsAreIndependent;
};

} // namespace

Program interpret(const ir::Module &module) {
  std::vector<std::shared_ptr<const StageCode>> stages;
  for (const ir::Document &document : module.documents)
    for (const ir::Node &node : document.transformation.nodes)
      if (node.isStage())
        stages.push_back(std::make_shared<InterpretedCode>(document.transformation, node.stage));
  return {ir::describe(module), [&](size_t ordinal) { return stages[ordinal]; }};
}

} // namespace ktrc::codegen
