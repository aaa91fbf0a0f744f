#include "frontend/steps/strings/string_fields.h"

#include "frontend/steps/sources/declared_fields.h"
#include "runtime/base/ascii.h"
#include "runtime/base/variables.h"

#include <fmt/core.h>

namespace ktrc::frontend {

using ir::Ref;

Ref textOfField(StageBuilder &b, const Row &row, const Setting &name) {
  std::optional<size_t> position = row.find(name);
  if (!position)
    return b.null(Type::String);
  const Field &field = row.fields[*position];
  if (field.meta.type != Type::String)
    name.error("wrong-type", fmt::format("needs a String, but field `{}` is of type {}", field.meta.name,
                                         kettleTypeName(field.meta.type)));
  return valueAs(b, field, Type::String);
}

FieldMeta *storeResult(StageBuilder &b, const Setting &field, Ref text, int newLength) {
  if (std::string name = b.step.resolved(field["out_stream_name"]); !name.empty()) {
    FieldMeta meta = b.step.newField(name, Type::String);
    meta.length = newLength;
    b.row.add(meta, text);
    return &b.row.fields.back().meta;
  }
  std::optional<size_t> position = b.input.indexOf(field["in_stream_name"].text());
  if (!position || b.input.fields[*position].meta.type != Type::String)
    return nullptr;
  Field &replaced = b.row.fields[*position];
  replaced.value = text;
  replaced.meta.lazySource = nullptr;
  return &replaced.meta;
}

bool readYes(const Setting &setting, bool ifEmpty) {
  std::string text = asciiLower(setting.text());
  return text.empty() ? ifEmpty : text == "y" || text == "yes" || text == "true";
}

Ref expandedInteger(ir::Builder &b, const std::string &text) {
  return b.once([&] {
    Ref digits = b.string(text);
    if (Variables::hasReferences(text))
      digits = b.call("step.expand", {b.currentStep(), digits});
    return b.call("value.or_else", {b.call("string.to_int", {digits}), b.integer(0)});
  });
}

TypedPiece::TypedPiece(const Setting &field, FieldMeta base)
    : meta(std::move(base)), nullIf(field["nullif"].text()), ifNull(field["ifnull"].text()) {
  readDeclaredFormat(field, meta);
  meta.trim = readTrim(field["trimtype"]);
  meta.lazySource = nullptr;
  meta.lengthAtRunTime = nullptr;
}

Ref TypedPiece::read(StageBuilder &b, Ref text) const {
  auto rule = [&](const std::string &value) {
    return value.empty() ? b.null(Type::String) : b.string(value);
  };
  return parseText(b, text, meta, rule(nullIf), rule(ifNull));
}

} // namespace ktrc::frontend
