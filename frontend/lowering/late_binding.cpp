// How steps ask for what only a run knows. In the compiler there is no answer: the transformation becomes
// late-bound, and lowering goes on only to find errors. At run time the binder answers.
#include "frontend/binding.h"
#include "frontend/lowering/inlining.h"
#include "frontend/lowering/step_state.h"
#include "frontend/project.h"
#include "runtime/base/error.h"
#include "runtime/job/call.h"

#include <algorithm>
#include <set>

namespace ktrc::frontend {

static void defer(Project &project, const std::string &step, const Setting &where, std::string_view unknown) {
  ++project.lowering->deferrals;
  project.diagnostics.excuse(where.location());
  project.remark(step, where.location(),
                 fmt::format("makes its transformation late-bound, since only a run knows {}", unknown));
}

std::optional<std::string> StepGraph::ask(const ir::Step &step, const Setting &where,
                                          std::string_view unknown, Question question) const {
  if (!project.binding) {
    defer(project, step.name, where, unknown);
    return std::nullopt;
  }
  std::vector<Attr> mappings;
  for (const StepGraph *graph = this; graph->inlining; graph = graph->inlining->caller)
    mappings.insert(mappings.begin(), graph->inlining->mapping);
  try {
    return project.binding->ask([=](const Scope &scope, Variables variables) {
      for (const Attr &mapping : mappings)
        variables = mappingVariables(variables, mapping);
      variables.set("Internal.Step.Name", step.name);
      variables.set("Internal.Step.CopyNr", std::to_string(step.copy));
      return question(scope, variables);
    });
  } catch (const Error &error) {
    where.error("no-answer", fmt::format("cannot learn {}: {}", unknown, error.message));
    return std::nullopt;
  }
}

std::string StepGraph::resolved(const ir::Step &step, const Setting &setting) const {
  std::string text = setting.text();
  if (!Variables::hasReferences(text))
    return text;
  return ask(step, setting, fmt::format("what `{}` is", text),
             [text](const Scope &, const Variables &variables) { return variables.expand(text); })
      .value_or(text);
}

std::optional<std::string> Step::ask(const Setting &where, std::string_view unknown,
                                     Question question) const {
  return graph.ask({name(), copyNumber}, where, unknown, std::move(question));
}

std::string Step::resolved(const Setting &setting) const {
  return graph.resolved({name(), copyNumber}, setting);
}

/// By node, whether it belongs to one of the steps that the streams come from, directly or not.
static std::vector<bool> upstreamOf(const ir::Transformation &transformation,
                                    std::set<ir::StreamId> streams) {
  std::vector<bool> chosen(transformation.nodes.size());
  std::set<ir::StepId> steps;
  for (bool grew = true; std::exchange(grew, false);)
    for (size_t i = chosen.size(); i-- > 0;) {
      const ir::Node &node = transformation.nodes[i];
      bool feeds = std::ranges::any_of(node.outputs, [&](ir::StreamId id) { return streams.contains(id); });
      if (chosen[i] || (!feeds && !steps.contains(node.step)))
        continue;
      chosen[i] = grew = true;
      steps.insert(node.step);
      for (const ir::Input &input : node.inputs) {
        streams.insert(input.streams.begin(), input.streams.end());
        streams.insert(input.afterStreams.begin(), input.afterStreams.end());
        steps.insert(input.afterSteps.begin(), input.afterSteps.end());
      }
    }
  return chosen;
}

std::optional<Attr> readRowsNow(Step &step, const Setting &where, std::string_view unknown,
                                const std::vector<Rows> &wanted) {
  Project &project = step.project();
  if (!project.binding)
    defer(project, step.name(), where, unknown);
  if (!project.binding || project.diagnostics.firstError())
    return std::nullopt;

  for (StepGraph *graph = &step.stepGraph(); graph;
       graph = graph->inlining ? graph->inlining->caller : nullptr)
    graph->resolveWaits();
  Lowering &lowering = *project.lowering;
  ir::Transformation &rest = lowering.document.transformation;
  std::set<ir::StreamId> ends;
  for (const Rows &rows : wanted)
    ends.insert(rows.streams.begin(), rows.streams.end());
  std::vector<bool> isInRegion = upstreamOf(rest, ends);
  std::set<ir::StreamId> readInside, readOutside;
  for (size_t i = 0; i < rest.nodes.size(); ++i)
    for (const ir::Input &input : rest.nodes[i].inputs)
      for (const std::vector<ir::StreamId> *read : {&input.streams, &input.afterStreams})
        (isInRegion[i] ? readInside : readOutside).insert(read->begin(), read->end());

  // Each stream that leaves the region is cut in two: the region holds its rows, and the rest releases them.
  ir::Document region = lowering.document;
  region.settings.set("mappings", Attr::list(lowering.mappings));
  std::vector<ir::Node> &inside = region.transformation.nodes, nodes = std::exchange(rest.nodes, {});
  inside.clear();
  std::map<ir::StreamId, int64_t> shelfOf;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const ir::Node &node = nodes[i];
    (isInRegion[i] ? inside : rest.nodes).push_back(node);
    for (ir::StreamId stream : node.outputs) {
      if (!isInRegion[i] || (readInside.contains(stream) && !readOutside.contains(stream)))
        continue;
      Attr shelf = Attr::dict({{"shelf", shelfOf[stream] = lowering.shelfCount++}});
      std::vector<ir::Column> &columns = rest.stream(stream).columns;
      inside.push_back(
          {node.step, {{{stream}, static_cast<uint32_t>(columns.size())}}, {}, "rows.hold", shelf});
      for (ir::Column &column : columns)
        column.carriedFrom.reset();
      if (!ends.contains(stream))
        rest.nodes.push_back({node.step, {}, {stream}, "rows.release", shelf});
    }
  }
  std::vector<int64_t> shelves;
  shelves.reserve(wanted.size());
  for (const Rows &rows : wanted)
    shelves.push_back(shelfOf.at(rows.streams.front()));
  return project.binding->execute(std::move(region), std::move(shelves));
}

} // namespace ktrc::frontend
