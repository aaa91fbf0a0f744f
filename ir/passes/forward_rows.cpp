#include "ir/analysis.h"
#include "ir/passes/passes.h"

#include <algorithm>

namespace ktrc::ir {

static bool passesRowsUnchanged(const Stage &stage) {
  return onlyCounts(stage) && std::ranges::all_of(stage.body, [&](const Instruction &instruction) {
           return instruction.op != Op::Emit || instruction.operands == stage.parameters;
         });
}

void forwardRows(Transformation &transformation) {
  for (Node &node : transformation.nodes) {
    if (!node.isStage() || !passesRowsUnchanged(node.stage))
      continue;
    Attr counts = Attr::list();
    std::vector<StreamId> emitted;
    for (const Instruction &instruction : node.stage.body) {
      if (instruction.op == Op::Count)
        counts.add(Attr::list({indexOf(instruction.step), instruction.index}));
      else
        emitted.push_back(static_cast<StreamId>(instruction.index));
    }
    if (!std::ranges::is_permutation(emitted, node.outputs))
      continue;
    node.inputs.front().operands = static_cast<uint32_t>(node.stage.parameters.size());
    node.kind = "rows.forward";
    node.settings = Attr::dict({{"counts", counts}});
    node.stage = {};
  }
}

} // namespace ktrc::ir
