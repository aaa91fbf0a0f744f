#include "frontend/steps/text/record_fields.h"

#include "frontend/lowering/encodings.h"
#include "frontend/lowering/values.h"
#include "frontend/steps/text/field_formats.h"

namespace ktrc::frontend {

using ir::Ref;

RecordFields::RecordFields(Step &step)
    : step(step), encoding(readEncoding(step.project(), step["encoding"])) {
  for (const Setting &field : step["fields"].all("field")) {
    Type type = readType(field["type"]);
    FieldMeta meta = step.newField(field["name"].text(), type == Type::Void ? Type::String : type);
    meta.defaultMaskOf = Type::Void;
    readFieldFormat(field, meta);
    fields.push_back({field, meta});
  }
  if (fields.empty())
    step["fields"].error("missing-setting", "declares no fields");
}

void RecordFields::makeLazy() {
  for (Declared &field : fields)
    field.meta.lazySource = std::make_shared<FieldMeta>(field.meta);
}

std::vector<Rows> RecordFields::addReader(Attr settings, const std::vector<OperatorInput> &inputs,
                                          const Layout &extras,
                                          const std::vector<OperatorOutput> &otherOutputs) const {
  Attr names = Attr::list();
  for (const Declared &field : fields)
    names.add(field.meta.name);
  settings.set("fields", names)
      .set("encoding", encoding)
      .set("enclosure", enclosure)
      .set("mark_invalid_text", collectsFaults);
  std::vector<OperatorOutput> outputs = {{{step.newField("record", Type::Object)}}};
  outputs[0].results.insert(outputs[0].results.end(), extras.begin(), extras.end());
  outputs.insert(outputs.end(), otherOutputs.begin(), otherOutputs.end());
  return step.addOperator("text.read", std::move(settings), inputs, outputs);
}

static Ref convert(StageBuilder &b, Ref text, const RecordFields::Declared &field) {
  if (field.meta.lazySource)
    return text;
  if (!field.hasNullRules)
    return parseText(b, text, field.meta);
  auto rule = [&](std::string_view tag) {
    std::string value = field.setting[tag].text();
    return value.empty() ? b.null(Type::String) : b.string(value);
  };
  return parseText(b, b.call("record.null_if", {text, rule("nullif")}), field.meta, rule("nullif"),
                   rule("ifnull"));
}

ReadRow RecordFields::read(StageBuilder &b) const {
  Ref record = b.input.fields[0].value;
  Ref enclosureText = b.expanded(enclosure);
  Ref quote = b.once([&] { return b.call("record.quote", {enclosureText}); });
  Ref faults = collectsFaults ? b.variable(b.null(Type::Object)) : Ref::None;
  ReadRow result;
  for (const Declared &field : fields) {
    Ref text = b.call("record.field", {record, b.integer(&field - fields.data()), quote,
                                       b.boolean(&field == &fields.back())});
    if (!collectsFaults) {
      result.row.add(field.meta, convert(b, text, field));
      continue;
    }
    Ref name = b.string(field.meta.name), encodingName = b.expanded(encoding);
    Ref value = b.variable(b.null(field.meta.storedType()));
    b.attempt([&] { b.set(value, convert(b, b.call("record.checked", {text, name, encodingName}), field)); },
              [&](Ref error) { b.set(faults, b.call("faults.add", {b.get(faults), name, error})); });
    result.row.add(field.meta, b.get(value));
  }
  if (collectsFaults)
    result.faults = b.get(faults);
  return result;
}

} // namespace ktrc::frontend
