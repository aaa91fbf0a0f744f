// Step: its description, and the ways to add nodes. Hops are served in step_hops.cpp.
#include "frontend/lowering/step_state.h"

#include <algorithm>

namespace ktrc::frontend {

KTRC_DEFINE_TABLE(allStepKinds, ktrc_steps, StepKind)

Step::Step(StepGraph &graph, size_t position, uint32_t copy)
    : graph(graph), position(position), copyNumber(copy),
      id(static_cast<ir::StepId>(graph.transformation.steps.size())), state(std::make_shared<State>()) {
  graph.transformation.steps.push_back({name(), copy, copies(), partition()});
  graph.vertices[position].ids.push_back(id);
}

const std::string &Step::name() const { return graph.vertices[position].name; }
uint32_t Step::copies() const { return graph.vertices[position].copies; }
std::string Step::partition() const {
  const std::vector<std::string> &partitions = graph.vertices[position].partitions;
  return partitions.empty() ? "" : partitions[copyNumber];
}
Project &Step::project() const { return graph.project; }
Setting Step::document() const { return graph.root; }
Setting Step::settings() const { return graph.vertices[position].setting; }

FieldMeta Step::newField(std::string fieldName, Type type) const {
  bool isNumeric = type == Type::Integer || type == Type::Number || type == Type::BigNumber;
  return {.name = std::move(fieldName),
          .type = type,
          .defaultMaskOf = isNumeric ? type : Type::Void,
          .origin = name()};
}

void gather(std::optional<Rows> &gathered, const Rows &rows) {
  if (gathered)
    gathered->streams.insert(gathered->streams.end(), rows.streams.begin(), rows.streams.end());
  else
    gathered = rows;
}

/// Every input needs a stream, even one that no row can reach.
static std::vector<ir::StreamId> streamsOf(Step &step, const Rows &rows) {
  return (rows.streams.empty() ? step.source("rows.none", Attr::dict({}), rows.layout) : rows).streams;
}

Rows Step::map(const Rows &rows, StageCode code) {
  ir::Node node{.step = id, .inputs = {{streamsOf(*this, rows)}}};
  StageBuilder b(*this, graph.transformation, node, rows.layout);
  code(b);
  b.emitByDefault();
  if (ir::Ref limits = std::exchange(state->rejectionLimits, ir::Ref::None); limits != ir::Ref::None) {
    b.call("rejections.note_read", {limits});
    std::ranges::rotate(node.stage.body, node.stage.body.end() - 1);
  }
  if (!state->rejectedByStage.streams.empty())
    gather(state->rejected, std::exchange(state->rejectedByStage, {}));
  graph.transformation.nodes.push_back(std::move(node));
  return std::move(b.main);
}

void Step::transform(StageCode code) { output(map(input(), code)); }

void Step::transform(std::string_view errorCode, StageCode code) {
  transform([&](StageBuilder &b) {
    b.guard(errorCode, [&] {
      code(b);
      b.emitByDefault();
    });
  });
}

Rows Step::after(const Rows &rows, const Rows &awaited) {
  Rows waiting = map(rows, [](StageBuilder &) {});
  graph.transformation.nodes.back().inputs.front().afterStreams = awaited.streams;
  return waiting;
}

Rows Step::afterStep(const Rows &rows, const Setting &stepName, int64_t stepCopy) {
  Rows waiting = map(rows, [](StageBuilder &) {});
  graph.addWait(position, stepName, stepCopy);
  return waiting;
}

std::vector<Rows> Step::addOperator(std::string_view kind, Attr settings,
                                    const std::vector<OperatorInput> &inputs,
                                    const std::vector<OperatorOutput> &outputs) {
  ir::Node node{.step = id, .kind = std::string(kind), .settings = std::move(settings)};
  for (const OperatorInput &input : inputs)
    node.inputs.push_back({streamsOf(*this, input.rows),
                           static_cast<uint32_t>(input.operands.value_or(input.rows.layout.size())),
                           input.isHeld});
  std::vector<Rows> results;
  for (const OperatorOutput &output : outputs) {
    Layout layout = output.results;
    std::vector<ir::Column> columns;
    for (const FieldMeta &meta : layout)
      columns.push_back({meta.name, meta.storedType()});
    for (uint32_t port : output.carriedPorts) {
      const Layout &source = inputs[port].rows.layout;
      for (uint32_t i = node.inputs[port].operands; i < source.size(); ++i) {
        layout.push_back(source[i]);
        columns.push_back({source[i].name, source[i].storedType(), ir::InputColumn{port, i}});
      }
    }
    node.outputs.push_back(graph.transformation.addStream(std::move(columns)));
    results.push_back({{node.outputs.back()}, std::move(layout)});
  }
  graph.transformation.nodes.push_back(std::move(node));
  return results;
}

Rows Step::source(std::string_view kind, Attr settings, Layout results) {
  return addOperator(kind, std::move(settings), {}, {{std::move(results)}}).front();
}

Rows Step::singleRow() {
  Rows index = source("rows.generate", Attr::dict({{"count", "1"}}), {newField("", Type::Integer)});
  return map(index, [](StageBuilder &b) { b.row.fields.clear(); });
}

} // namespace ktrc::frontend
