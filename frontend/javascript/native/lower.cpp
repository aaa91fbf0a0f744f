// Runs the native tier's passes: on scratch stages until the facts are settled, then once for real.
#include "frontend/javascript/native/compiler.h"
#include "frontend/project.h"
#include "ir/analysis.h"

#include <fmt/core.h>

namespace ktrc::frontend::js {

constexpr int mostPasses = 60;

static void explain(Step &step, const Facts &facts, Order order) {
  Location place = step.settings().location();
  std::string how =
      order == Order::Parallel ? "on all cores" : "on one thread, since it changes variables or files";
  bool namesVariable = false;
  for (const auto &[id, variable] : facts.variables) {
    if (!variable.carriedAt || namesVariable)
      continue;
    namesVariable = !variable.name.starts_with('#');
    place = *variable.carriedAt;
    how = namesVariable
              ? fmt::format("on one thread, since `{}` may keep its value from an earlier row", variable.name)
              : "on one thread, since it depends on the count of rows, or has a start or end script";
  }
  step.project().remark(step.name(), place, "runs as native code, " + how);
}

std::optional<Obstacle> lowerNatively(Step &step, const Rows &rows, const ScriptStep &script, Rows &output) {
  Facts facts;
  Order order = Order::Parallel;
  for (int pass = 0; pass == 0 || std::exchange(facts.changed, false); ++pass) {
    if (pass == mostPasses)
      return Obstacle{step.settings().location(), "types that are too tangled to infer"};
    ir::Transformation scratch;
    ir::Node node;
    StageBuilder b(step, scratch, node, rows.layout);
    try {
      Compiler(b, script, facts, false).run();
    } catch (const Obstacle &obstacle) {
      return obstacle;
    }
    order = orderOf(node.stage);
    facts.changed |= pass == 0;
  }
  explain(step, facts, order);
  output = step.map(rows, [&](StageBuilder &b) { Compiler(b, script, facts, true).run(); });
  return std::nullopt;
}

} // namespace ktrc::frontend::js
