#include "frontend/lowering/lower_transformation.h"

#include "frontend/lowering/preview.h"
#include "frontend/lowering/step.h"
#include "frontend/lowering/step_graph.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend {

static const StepKind *findStepKind(const Setting &type) {
  std::string id = type.text();
  for (const StepKind &kind : allStepKinds())
    if (sameName(kind.id, id))
      return &kind;
  std::vector<std::string> ids;
  for (const StepKind &kind : allStepKinds())
    ids.emplace_back(kind.id);
  std::ranges::sort(ids);
  type.error("unsupported-step",
             fmt::format("is of type `{}`, which ktrc does not support{}", id, didYouMean(id, ids)));
  return nullptr;
}

/// For a step whose input only a run knows. It may read more of its settings then, so these are warnings.
static void warnOfUnconsumed(const Setting &step) {
  Diagnostics &diagnostics = step.diagnostics();
  Diagnostics::Mark start = diagnostics.mark();
  step.reportUnconsumed();
  std::vector found(diagnostics.all().begin() + static_cast<ptrdiff_t>(start.reported),
                    diagnostics.all().end());
  diagnostics.rollBack(start);
  Diagnostics::Subject none(diagnostics, "");
  for (const Diagnostic &diagnostic : found)
    diagnostics.warning(diagnostic.location, diagnostic.id, diagnostic.message);
}

static void lowerStep(StepGraph &graph, size_t position, void (*standIn)(Step &)) {
  const StepGraph::Vertex &vertex = graph.vertices[position];
  Diagnostics &diagnostics = graph.project.diagnostics;
  bool inputIsKnown = graph.inputIsKnown(position);
  Diagnostics::Subject subject(diagnostics, fmt::format("step `{}`", vertex.name), !inputIsKnown);
  const StepKind *kind = standIn ? nullptr : findStepKind(vertex.setting["type"]);
  if (!kind && !standIn)
    return;
  Diagnostics::Mark start = diagnostics.mark();
  size_t errorsBefore = diagnostics.errorCount(), deferralsBefore = graph.project.lowering->deferrals;
  for (uint32_t copy = 0; copy < vertex.copies; ++copy) {
    Step step(graph, position, copy);
    (standIn ? standIn : kind->lower)(step);
    step.finish();
  }
  // A step that met an error, or got no answer from a run, may have left settings unread, and fields out.
  bool succeeded =
      diagnostics.errorCount() == errorsBefore && graph.project.lowering->deferrals == deferralsBefore;
  if (succeeded)
    vertex.setting.reportUnconsumed();
  else if (!graph.project.running && !diagnostics.firstError(start))
    warnOfUnconsumed(vertex.setting);
  for (size_t hop : vertex.outgoing)
    graph.hops[hop].layoutIsKnown = inputIsKnown && succeeded;
}

static void accountForDocument(const Setting &root) {
  Setting info = root["info"];
  info.ignore({"filename", "description", "extended_description", "trans_version", "trans_status",
               "directory", "created_user", "created_date", "modified_user", "modified_date",
               "key_for_session_key", "is_key_private"});
  // These tune Kettle's threads, queues and progress lines.
  info.ignore({"trans_type", "size_rowset", "sleep_time_empty", "sleep_time_full", "feedback_shown",
               "feedback_size", "using_thread_priorities", "capture_step_performance",
               "step_performance_capturing_delay", "step_performance_capturing_size_limit"});
  // These are definitions, which matter only through a step that uses them.
  info.ignore(
      {"partitionschemas", "slaveservers", "clusterschemas", "shared_objects_file", "unique_connections"});
  root.ignore({"notepads", "connection", "attributes", "slave-step-copy-partition-distribution"});
  root.ignore({"step", "order", "step_error_handling"});

  for (const Setting &table : {info["log"], info["maxdate"]})
    if (!table["connection"].text().empty() && !table["table"].text().empty())
      table["table"].unsupported("a table for its date range, or a log table as Kettle 3 wrote it");
  info.ignore({"log", "maxdate"});
  root.reportUnconsumed();
}

void lowerSteps(Project &project, const Setting &root, const std::string &name,
                ir::Transformation &transformation, Inlining *inlining) {
  Diagnostics::Subject subject(project.diagnostics, fmt::format("transformation `{}`", name));
  StepGraph graph(project, root, transformation, inlining);
  std::vector<void (*)(Step &)> standIns = standInsForPreview(graph);
  for (size_t position : graph.loweringOrder())
    lowerStep(graph, position, standIns[position]);
  graph.resolveWaits();
  accountForDocument(root);
}

void lowerTransformation(Project &project, const Setting &root, ir::Document &document) {
  lowerSteps(project, root, document.name, document.transformation, nullptr);
}

void checkStepKinds(Project &project, const Setting &root) {
  ir::Transformation unused;
  StepGraph graph(project, root, unused, nullptr);
  for (size_t position : graph.loweringOrder()) {
    Diagnostics::Subject subject(project.diagnostics,
                                 fmt::format("step `{}`", graph.vertices[position].name));
    findStepKind(graph.vertices[position].setting["type"]);
  }
}

} // namespace ktrc::frontend
