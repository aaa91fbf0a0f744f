// Output steps metrics. It gives a row for each step that it lists, once all of them have finished.
#include "frontend/lowering/step.h"
#include "frontend/lowering/step_graph.h"

namespace ktrc::frontend {

static Row metricsOf(StageBuilder &b, const StepGraph::Vertex &measured, size_t copy) {
  Row row;
  auto add = [&](std::string_view tag, ir::Ref value, int length) {
    FieldMeta meta = b.step.newField(b.step.resolved(b.step[tag]), b.typeOf(value));
    meta.length = length;
    meta.precision = length < 0 ? -1 : 0;
    if (!meta.name.empty())
      row.add(meta, value);
  };
  ir::Ref index = b.integer(copy < measured.ids.size() ? ir::indexOf(measured.ids[copy]) : 0);
  constexpr std::pair<std::string_view, Counter> counters[] = {
      {"steplinesinputfield", Counter::Input},      {"steplinesoutputfield", Counter::Output},
      {"steplinesreadfield", Counter::Read},        {"steplinesupdatedfield", Counter::Updated},
      {"steplineswrittentfield", Counter::Written}, {"steplineserrorsfield", Counter::Rejected}};
  add("stepnamefield", b.string(measured.name), -1);
  add("stepidfield", b.string(measured.setting["type"].text()), 10);
  for (auto [tag, counter] : counters)
    add(tag, b.call("step.counter", {index, b.integer(static_cast<int64_t>(counter))}), 10);
  // Despite its name, the field holds milliseconds.
  ir::Ref start = b.once([&] { return b.call("step.millis_since", {b.integer(0)}); });
  add("stepsecondsfield", b.call("step.millis_since", {start}), -1);
  return row;
}

static void lowerStepsMetrics(Step &step) {
  const StepGraph &graph = step.stepGraph();
  std::vector<Setting> lines = step["steps"].all("step");
  if (lines.empty())
    step["steps"].error("missing-setting", "lists no steps to measure");
  Rows start = step.singleRow();
  std::vector<std::pair<size_t, size_t>> measured;
  for (const Setting &line : lines) {
    std::optional<size_t> position = graph.find(line["name"].text());
    int64_t copy = line["copyNr"].integer(0);
    bool exists =
        position && graph.vertices[*position].runs && copy >= 0 && copy < graph.vertices[*position].copies;
    if (line["stepRequired"].flag() || exists)
      start = step.afterStep(start, line["name"], copy);
    if (exists)
      measured.emplace_back(*position, copy);
  }
  step.output(step.map(start, [&](StageBuilder &b) {
    // This gives the fields even if none of the listed steps exists.
    b.row = metricsOf(b, graph.vertices[*graph.find(step.name())], 0);
    b.emitNothing();
    for (auto [position, copy] : measured) {
      b.count(Counter::Read);
      b.emitRow(metricsOf(b, graph.vertices[position], copy));
    }
  }));
}
KTRC_STEP(StepsMetrics, lowerStepsMetrics);

} // namespace ktrc::frontend
