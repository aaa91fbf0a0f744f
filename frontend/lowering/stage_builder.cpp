#include "frontend/lowering/step_state.h"
#include "runtime/base/variables.h"

namespace ktrc::frontend {

static Row declareParameters(ir::Transformation &transformation, ir::Stage &stage, const Layout &layout) {
  Row row;
  row.fields.reserve(layout.size());
  for (const FieldMeta &meta : layout)
    row.fields.push_back({meta, stage.parameters.emplace_back(transformation.values.add(meta.storedType()))});
  return row;
}

StageBuilder::StageBuilder(Step &step, ir::Transformation &transformation, ir::Node &node,
                           const Layout &input)
    : Builder(transformation, node.stage, node.step), step(step),
      input(declareParameters(transformation, node.stage, input)), row(this->input), node(node) {}

Field StageBuilder::field(const Setting &name) {
  // Kettle looks for fields when the first row comes, so a step that was left unconnected does no harm.
  const std::vector<ir::Node> &earlier = step.stepGraph().transformation.nodes;
  bool getsNoRows = !step.hasInput() && !earlier.empty() && earlier.back().kind == "rows.none" &&
                    earlier.back().outputs == node.inputs.front().streams;
  if (getsNoRows && !row.indexOf(name.text())) {
    step.settings()["name"].warning("no-input", "reads fields, but no hop brings it any rows");
    return {step.newField(name.text(), Type::String), null(Type::String)};
  }
  if (std::optional<size_t> position = row.find(name))
    return row.fields[*position];
  return {step.newField(name.text(), Type::Void), null(Type::String)};
}

ir::Ref StageBuilder::expanded(std::string_view text) {
  if (!Variables::hasReferences(text))
    return string(text);
  return once([&] { return call("step.expand", {currentStep(), string(text)}); });
}

void StageBuilder::send(Rows &rows, const Row &sent) {
  std::vector<ir::Ref> values;
  for (const Field &field : sent.fields)
    values.push_back(field.value);
  if (rows.streams.empty()) {
    std::vector<ir::Column> columns;
    for (const Field &field : sent.fields)
      columns.push_back({field.meta.name, field.meta.storedType()});
    rows = {{node.outputs.emplace_back(transformation.addStream(std::move(columns)))}, sent.layout()};
  }
  emit(rows.streams.front(), std::move(values));
}

void StageBuilder::emitTo(Rows &rows, const Row &other) {
  choseOutput = true;
  send(rows, other);
}

void StageBuilder::emitRow(const Row &other) { emitTo(main, other); }
void StageBuilder::emitRow() { emitRow(row); }

void StageBuilder::emitNothing() {
  choseOutput = true;
  if (main.streams.empty())
    main.layout = row.layout();
}

void StageBuilder::emitByDefault() {
  if (!choseOutput)
    emitRow();
}

void StageBuilder::reject(const Row &rejected, const Rejection &why) {
  Step::State &state = *step.state;
  const Setting &handling = *step.graph.vertices[step.position].errorHandling;
  state.servesErrorHop = true;
  Row sent = rejected;
  auto addField = [&](std::string_view tag, Type type, int length, ir::Ref value) {
    FieldMeta meta = step.newField(step.resolved(handling[tag]), type);
    meta.length = length;
    meta.precision = type == Type::Integer ? 0 : -1;
    if (!meta.name.empty())
      sent.add(std::move(meta), value);
  };
  addField("nr_valuename", Type::Integer, 3, why.count);
  addField("descriptions_valuename", Type::String, -1, why.description);
  addField("fields_valuename", Type::String, -1, why.fields);
  addField("codes_valuename", Type::String, -1, why.code);
  count(Counter::Rejected);
  send(state.rejectedByStage, sent);

  std::string rows = handling["max_errors"].textOr("0"), percent = handling["max_pct_errors"].textOr("0");
  if (rows == "0" && percent == "0")
    return;
  if (state.rejectionLimits == ir::Ref::None)
    state.rejectionLimits = once([&] {
      return call("rejections.create",
                  {expanded(rows), expanded(percent), expanded(handling["min_pct_rows"].text())});
    });
  call("rejections.note_rejected", {state.rejectionLimits});
}

void StageBuilder::guard(std::string_view errorCode, Code code) {
  if (!step.hasErrorHop())
    return code();
  attempt(code, [&](ir::Ref error) {
    reject(input,
           {integer(1), call("error.message", {error}), call("error.field", {error}), string(errorCode)});
  });
}

} // namespace ktrc::frontend
