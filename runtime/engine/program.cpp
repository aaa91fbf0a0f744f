#include "runtime/engine/program.h"

#include "runtime/engine/operator.h"

namespace ktrc {

static uint32_t toIndex(const Attr &number) { return static_cast<uint32_t>(number.integer()); }

static std::vector<Type> readTypes(const Attr &stream) {
  std::vector<Type> types;
  for (const Attr &type : stream.items())
    types.push_back(static_cast<Type>(type.integer()));
  return types;
}

static NodePlan readNode(const Attr &description, std::span<const Attr> streams, TransformationPlan &plan) {
  NodePlan node{.index = static_cast<uint32_t>(plan.nodes.size()),
                .step = toIndex(description["step"]),
                .settings = description["settings"]};
  for (const Attr &port : description["inputs"].items()) {
    InputPlan &input = node.inputs.emplace_back();
    for (const Attr &stream : port.items())
      input.streams.push_back(toIndex(stream));
    input.types = readTypes(streams[input.streams.front()]);
    if (input.streams.size() > 1) {
      input.merged = static_cast<uint32_t>(plan.streamWidths.size());
      plan.streamWidths.push_back(static_cast<uint32_t>(input.types.size()));
    }
  }
  for (const Attr &port : description["outputs"].items()) {
    OutputPlan &output = node.outputs.emplace_back();
    output.stream = toIndex(port["stream"]);
    output.types = readTypes(streams[output.stream]);
    for (const Attr &carried : port["carried"].items()) {
      std::span<const Attr> parts = carried.items();
      output.carried.push_back({toIndex(parts[0]), toIndex(parts[1]), toIndex(parts[2])});
    }
  }
  if (const std::string &kind = description["kind"].text(); !kind.empty()) {
    node.kind = findOperatorKind(kind);
    if (!node.kind)
      fail("this executable lacks the operator `{}`", kind);
  }
  return node;
}

static TransformationPlan readTransformation(const Attr &description) {
  TransformationPlan plan;
  for (const Attr &step : description["steps"].items())
    plan.steps.push_back(
        {step["name"].text(), toIndex(step["copy"]), toIndex(step["copies"]), step["partition"].text()});
  std::span<const Attr> streams = description["streams"].items();
  for (const Attr &stream : streams)
    plan.streamWidths.push_back(static_cast<uint32_t>(stream.items().size()));
  for (const Attr &node : description["nodes"].items())
    plan.nodes.push_back(readNode(node, streams, plan));
  return plan;
}

Program::Program(const Attr &description, StageLookup findStage) : settings(description["settings"]) {
  size_t stageCount = 0;
  for (const Attr &item : description["documents"].items()) {
    Document &document = documents.emplace_back();
    document.isJob = item["job"].isSet();
    document.name = item["name"].text();
    document.settings = item["settings"];
    document.job = item["job"];
    document.transformation = readTransformation(item["transformation"]);
    for (NodePlan &node : document.transformation.nodes)
      if (!node.kind)
        node.code = findStage(stageCount++);
  }
}

} // namespace ktrc
