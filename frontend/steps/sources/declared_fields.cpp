#include "frontend/steps/sources/declared_fields.h"

#include "frontend/lowering/values.h"

namespace ktrc::frontend {

std::vector<Setting> namedFields(const Step &step) {
  std::vector<Setting> named;
  for (const Setting &field : step["fields"].all("field")) {
    if (field["name"].text().empty())
      field.ignore();
    else
      named.push_back(field);
  }
  return named;
}

void readDeclaredFormat(const Setting &field, FieldMeta &meta) {
  Type type = readType(field["type"]);
  meta.type = type == Type::Void ? Type::String : type;
  meta.defaultMaskOf = Type::Void;
  meta.length = static_cast<int>(field["length"].integer(-1));
  meta.precision = static_cast<int>(field["precision"].integer(-1));
  meta.mask = field["format"].text();
  meta.decimalSymbol = field["decimal"].text();
  meta.groupingSymbol = field["group"].text();
  meta.currencySymbol = field["currency"].text();
  checkMask(field["format"], meta.mask, meta.type);
}

FieldMeta readDeclaredField(const Step &step, const Setting &field) {
  FieldMeta meta = step.newField(field["name"].text(), Type::String);
  readDeclaredFormat(field, meta);
  return meta;
}

ir::Ref emptyValue(StageBuilder &b, Type type) { return type == Type::String ? b.string("") : b.null(type); }

void transformOrStart(Step &step, Step::StageCode code) {
  if (step.hasInput())
    return step.transform(code);
  step.output(step.map(step.singleRow(), [&](StageBuilder &b) {
    b.count(Counter::Read);
    code(b);
  }));
}

} // namespace ktrc::frontend
