// YAML input. A field's path is a top-level key.
#include "frontend/lowering/values.h"
#include "frontend/steps/formats/document_rows.h"

namespace ktrc::frontend {

static ConvertedCell convertCell(StageBuilder &b, const Setting &field, ir::Ref cell) {
  FieldMeta meta = readTargetField(b.step, field, Type::String);
  Type type = meta.type == Type::Timestamp ? Type::Date : meta.type;
  bool isTyped = type == Type::Integer || type == Type::Number || type == Type::Boolean || type == Type::Date;
  Field found{b.step.newField(meta.name, isTyped ? type : Type::String),
              isTyped ? b.call("yaml." + std::string(typeName(type)), {cell, b.string(meta.name)})
                      : b.call("yaml.text", {cell})};
  found.meta.decimalSymbol = ".";
  return {{meta, meta.type == Type::String ? parseText(b, found.value, meta) : valueAs(b, found, meta.type)},
          ir::Ref::None};
}

static void lowerYamlInput(Step &step) {
  // YAML says its own encoding, and there is nothing to validate it against.
  step.settings().ignore({"encoding", "validating"});
  Attr keys = Attr::list();
  for (const Setting &field : step["fields"].all("field"))
    keys.add(field["path"].text());
  readDocuments(step, {"yaml", Attr::dict({{"fields", keys}}), step["YamlField"], "YamlInput001"},
                convertCell);
}
KTRC_STEP(YamlInput, lowerYamlInput);

} // namespace ktrc::frontend
