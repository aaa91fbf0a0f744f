#include "frontend/steps/flow/final_input.h"

#include "frontend/lowering/inlining.h"
#include "frontend/lowering/step_state.h"

#include <algorithm>

namespace ktrc::frontend {

Rows finalInput(Step &step) {
  const StepGraph &graph = step.stepGraph();
  const StepGraph::Vertex &vertex = graph.vertices[*graph.find(step.name())];
  bool servesCaller = graph.inlining && (graph.inlining->inputs.contains(step.name()) ||
                                         graph.inlining->outputs.contains(step.name()));
  if (vertex.incoming.empty() || !vertex.outgoing.empty() || servesCaller)
    return step.input();
  const Layout &first = graph.hops[vertex.incoming.front()].layout;
  size_t shared = first.size();
  bool differ = false;
  for (size_t hop : vertex.incoming) {
    const Layout &other = graph.hops[hop].layout;
    differ |= !describeMismatch(first, other).empty();
    auto end = std::ranges::mismatch(first, other, [](const FieldMeta &a, const FieldMeta &b) {
                 return a.type == b.type && sameName(a.name, b.name);
               }).in1;
    shared = std::min(shared, static_cast<size_t>(end - first.begin()));
  }
  if (!differ)
    return step.input();

  std::vector<Rows> inputs;
  for (size_t hop : vertex.incoming)
    inputs.push_back(step.map(step.inputFrom(graph.hops[hop].setting["from"]),
                              [&](StageBuilder &b) { b.row.fields.resize(shared); }));
  std::optional<Rows> merged;
  for (const Rows &rows : storedAlike(step, inputs))
    gather(merged, rows);
  return *merged;
}

} // namespace ktrc::frontend
