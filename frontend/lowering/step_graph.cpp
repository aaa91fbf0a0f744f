#include "frontend/lowering/step_graph.h"

#include "frontend/lowering/inlining.h"
#include "runtime/base/ascii.h"
#include "runtime/rows/setting_numbers.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend {

StepGraph::StepGraph(Project &project, const Setting &root, ir::Transformation &transformation,
                     Inlining *inlining)
    : project(project), root(root), transformation(transformation), inlining(inlining) {
  for (const Setting &step : root.all("step")) {
    std::string name = step["name"].text();
    if (find(name))
      step["name"].error("duplicate-step", fmt::format("has two steps named `{}`", name));
    else
      vertices.push_back({.name = name, .setting = step, .runs = step["GUI"]["draw"].flag(true)});
  }
  // A step with no hop runs if it is drawn. One with hops runs if any of them is enabled.
  std::vector<Setting> allHops = root["order"].all("hop");
  for (const Setting &hop : allHops)
    for (std::string_view end : {"from", "to"})
      if (std::optional<size_t> position = find(hop[end].text()))
        vertices[*position].runs = false;
  for (const Setting &hop : allHops)
    if (hop["enabled"].flag(true))
      readHop(hop);
  for (const Setting &error : root["step_error_handling"].all("error"))
    readErrorHandling(error);
  for (Vertex &vertex : vertices)
    if (vertex.runs)
      readCommonSettings(vertex);
  for (Hop &hop : hops)
    hop.streams.resize(vertices[hop.to].copies);
}

std::optional<size_t> StepGraph::find(std::string_view name) const {
  for (size_t i = 0; i < vertices.size(); ++i)
    if (vertices[i].name == name)
      return i;
  for (size_t i = 0; i < vertices.size(); ++i)
    if (sameName(vertices[i].name, name))
      return i;
  return std::nullopt;
}

bool StepGraph::inputIsKnown(size_t position) const {
  const Vertex &vertex = vertices[position];
  return std::ranges::all_of(vertex.incoming, [&](size_t hop) { return hops[hop].layoutIsKnown; }) &&
         (!inlining || inlining->inputsAreKnown || !inlining->inputs.contains(vertex.name));
}

void StepGraph::readHop(const Setting &hop) {
  auto findEnd = [&](const Setting &end) {
    std::optional<size_t> position = find(end.text());
    if (!position) {
      std::vector<std::string> names;
      for (const Vertex &vertex : vertices)
        names.push_back(vertex.name);
      end.error("unknown-step", fmt::format("has a hop to or from `{}`, which is no step{}", end.text(),
                                            didYouMean(end.text(), names)));
    }
    return position;
  };
  std::optional<size_t> from = findEnd(hop["from"]), to = findEnd(hop["to"]);
  if (!from || !to ||
      std::ranges::any_of(vertices[*from].outgoing, [&](size_t i) { return hops[i].to == *to; }))
    return;
  vertices[*from].outgoing.push_back(hops.size());
  vertices[*to].incoming.push_back(hops.size());
  vertices[*from].runs = vertices[*to].runs = true;
  hops.push_back({*from, *to, hop});
}

void StepGraph::readErrorHandling(const Setting &error) {
  std::optional<size_t> from = find(error["source_step"].text()), to = find(error["target_step"].text());
  if (!from || !to || !error["is_enabled"].flag())
    return;
  for (size_t position : vertices[*from].outgoing)
    if (hops[position].to == *to) {
      hops[position].isErrorHop = true;
      vertices[*from].errorHandling = error;
    }
}

static constexpr int64_t mostCopies = 256;

void StepGraph::readPartitioning(Vertex &vertex) const {
  Setting partitioning = vertex.setting["partitioning"], schemaName = partitioning["schema_name"];
  partitioning.ignore();
  size_t method = partitioning["method"].choice(
      {"none", "Mirror", "Mirror to all partitions", "ModPartitioner", "Remainder of division"});
  if (method == 0)
    return;
  if (method >= 3)
    vertex.partitionField = partitioning["field_name"];
  for (const Setting &schema : root["info"]["partitionschemas"].all("partitionschema"))
    if (vertex.partitions.empty() && sameName(schema["name"].text(), schemaName.text()))
      for (const Setting &partition : schema.all("partition"))
        vertex.partitions.push_back(partition["id"].text());
  if (vertex.partitions.empty() || std::ssize(vertex.partitions) > mostCopies) {
    schemaName.error("bad-setting",
                     fmt::format("is partitioned by the schema `{}`, which must be in this file "
                                 "and list from 1 to {} partitions",
                                 schemaName.text(), mostCopies));
    vertex.partitions.clear();
  }
}

void StepGraph::readCommonSettings(Vertex &vertex) const {
  const Setting &step = vertex.setting;
  Diagnostics::Subject subject(step.diagnostics(), fmt::format("step `{}`", vertex.name));
  // Pan runs a clustered step locally.
  step.ignore({"description", "attributes", "cluster_schema", "remotesteps", "GUI"});
  vertex.distributes = step["distribute"].flag(true);
  readPartitioning(vertex);
  if (!vertex.partitions.empty()) {
    vertex.copies = static_cast<uint32_t>(vertex.partitions.size());
    return step["copies"].ignore();
  }
  std::string text = resolved({vertex.name}, step["copies"]);
  int64_t copies = text.empty() ? 1 : parseWholeNumber(trimAscii(text)).value_or(0);
  if (copies < 1 || copies > mostCopies)
    return step["copies"].error("bad-setting",
                                fmt::format("needs from 1 to {} copies, not `{}`", mostCopies, text));
  vertex.copies = static_cast<uint32_t>(copies);
}

bool StepGraph::dependsOn(size_t later, size_t earlier) const {
  std::vector<size_t> reached = {earlier};
  auto reach = [&](size_t position) {
    if (std::ranges::count(reached, position) == 0)
      reached.push_back(position);
  };
  for (size_t i = 0; i < reached.size(); ++i) {
    for (size_t hop : vertices[reached[i]].outgoing)
      reach(hops[hop].to);
    for (const Wait &wait : waits)
      if (wait.awaited == reached[i])
        reach(wait.waiter);
  }
  return std::ranges::count(reached, later) > 0;
}

void StepGraph::addWait(size_t position, const Setting &stepName, int64_t copy) {
  std::string name = stepName.text();
  std::optional<size_t> awaited = find(name);
  if (!awaited || !vertices[*awaited].runs)
    stepName.error("unknown-step", fmt::format("waits for `{}`, which is no step that runs", name));
  else if (copy < 0 || copy >= vertices[*awaited].copies)
    stepName.error("bad-setting",
                   fmt::format("waits for copy {} of `{}`, which has no such copy", copy, name));
  else if (dependsOn(*awaited, position))
    stepName.error("step-cycle", fmt::format("waits for `{}`, which cannot finish before it", name));
  else
    waits.push_back({transformation.nodes.size() - 1, position, *awaited, static_cast<size_t>(copy)});
}

void StepGraph::resolveWaits() {
  for (const Wait &wait : waits)
    if (const std::vector<ir::StepId> &ids = vertices[wait.awaited].ids; wait.copy < ids.size())
      transformation.nodes[wait.node].inputs.front().afterSteps.push_back(ids[wait.copy]);
  waits.clear();
}

bool runsScriptAtStart(const StepGraph::Vertex &vertex) {
  return vertex.runs && vertex.setting["type"].text() == "ExecSQL" &&
         !vertex.setting["execute_each_row"].flag();
}

std::vector<size_t> StepGraph::loweringOrder() const {
  enum class Mark : uint8_t { New, Open, Done };
  std::vector<Mark> marks(vertices.size());
  std::vector<size_t> order, path;
  // Going back along hops in their order makes merged sources run in that order.
  auto visit = [&](auto &self, size_t position) -> void {
    marks[position] = Mark::Open;
    path.push_back(position);
    for (size_t incoming : vertices[position].incoming) {
      const Hop &hop = hops[incoming];
      if (marks[hop.from] == Mark::New) {
        self(self, hop.from);
      } else if (marks[hop.from] == Mark::Open) {
        std::string cycle = fmt::format("`{}`", vertices[hop.from].name);
        for (auto step = path.rbegin(); step == path.rbegin() || step[-1] != hop.from; ++step)
          cycle += fmt::format(" -> `{}`", vertices[*step].name);
        hop.setting["to"].error("step-cycle", "has a cycle of steps: " + cycle);
      }
    }
    // A step that waits for others lists them under <steps>, and may need their labels.
    for (const Setting &awaited : vertices[position].setting["steps"].all("step"))
      if (std::optional<size_t> other = find(awaited["name"].text());
          other && vertices[*other].runs && marks[*other] == Mark::New)
        self(self, *other);
    path.pop_back();
    marks[position] = Mark::Done;
    order.push_back(position);
  };
  for (size_t i = 0; i < vertices.size(); ++i)
    if (marks[i] == Mark::New && runsScriptAtStart(vertices[i]))
      visit(visit, i);
  for (bool lastStepsOnly : {true, false})
    for (size_t i = 0; i < vertices.size(); ++i)
      if (vertices[i].runs && marks[i] == Mark::New && (!lastStepsOnly || vertices[i].outgoing.empty()))
        visit(visit, i);
  return order;
}

} // namespace ktrc::frontend
