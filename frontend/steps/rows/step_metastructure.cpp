// Metadata structure of stream: once the input has ended, a row about each of its fields, if it had any rows.
#include "frontend/steps/rows/row_state.h"
#include "frontend/steps/sources/declared_fields.h"

namespace ktrc::frontend {

static int reportedPrecision(const FieldMeta &meta) {
  if (meta.type == Type::Integer || meta.type == Type::Binary)
    return 0;
  return meta.type == Type::String || meta.type == Type::Boolean ? -1 : meta.precision;
}

static Row describeField(StageBuilder &b, int64_t position, const FieldMeta &meta) {
  Row row;
  auto add = [&](std::string name, ir::Ref value) {
    row.add(b.step.newField(std::move(name), b.typeOf(value)), value);
  };
  add("Position", b.integer(position));
  add("Fieldname", b.string(meta.name));
  add("Comments", b.null(Type::String));
  add("Type", b.string(kettleTypeName(meta.type)));
  add("Length",
      meta.lengthAtRunTime ? b.once([&] { return meta.lengthAtRunTime(b); }) : b.integer(meta.length));
  add("Precision", b.integer(reportedPrecision(meta)));
  add("Origin", b.string(meta.origin));
  return row;
}

static void lowerStepMetastructure(Step &step) {
  step["rowcountField"].ignore();
  bool addsCount = step["outputRowcount"].flag();
  step.transform([&](StageBuilder &b) {
    RowCount seen(b);
    seen.next();
    auto describe = [&](int64_t position, const FieldMeta &meta) {
      b.row = describeField(b, position, meta);
      if (addsCount)
        b.row.add(step.newField(step["rowcountField"].text(), Type::Integer), seen.get());
    };
    if (b.input.fields.empty()) {
      describe(0, {});
      return b.emitNothing();
    }
    b.atFinish([&] {
      b.when(seen.isPositive(), [&] {
        for (int64_t position = 0; const Field &field : b.input.fields) {
          describe(++position, field.meta);
          b.emitRow();
        }
      });
    });
  });
}
KTRC_STEP(StepMetastructure, lowerStepMetastructure);

} // namespace ktrc::frontend
