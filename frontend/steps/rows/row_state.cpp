#include "frontend/steps/rows/row_state.h"

#include "frontend/lowering/values.h"
#include "frontend/steps/sources/declared_fields.h"

namespace ktrc::frontend {

RowCount::RowCount(StageBuilder &b) : b(b), variable(b.state([&] { return b.integer(0); })) {}

ir::Ref RowCount::next() {
  ir::Ref count = b.call("integer.add", {get(), b.integer(1)});
  b.set(variable, count);
  return count;
}

KeptRow::KeptRow(StageBuilder &b, Row like) : b(b), variables(std::move(like)) {
  for (Field &field : variables.fields)
    field.value = b.state([&] { return b.null(field.meta.storedType()); });
}

Row KeptRow::get() {
  Row row = variables;
  for (Field &field : row.fields)
    field.value = b.get(field.value);
  return row;
}

void KeptRow::set(const Row &row) {
  for (size_t i = 0; i < row.fields.size(); ++i)
    b.set(variables.fields[i].value, row.fields[i].value);
}

ir::Ref integerSetting(StageBuilder &b, const Setting &setting, int64_t fallback) {
  return b.once(
      [&] { return b.call("setting.whole_number_or", {b.expanded(setting.text()), b.integer(fallback)}); });
}

FieldMeta &addNamedField(StageBuilder &b, Row &row, const Setting &name, ir::Ref value) {
  if (name.text().empty())
    name.error("missing-setting", "gives no name to the field that it adds");
  row.add(b.step.newField(b.step.resolved(name), b.typeOf(value)), value);
  return row.fields.back().meta;
}

ir::Ref loggedText(StageBuilder &b, const Field &field) {
  return b.call("value.or_else", {valueAs(b, field, Type::String), b.string("null")});
}

Row listedFieldsOrAll(StageBuilder &b) {
  Row listed;
  for (const Setting &field : b.step["fields"].all("field"))
    listed.fields.push_back(b.field(field["name"]));
  return listed.fields.empty() ? b.input : listed;
}

} // namespace ktrc::frontend
