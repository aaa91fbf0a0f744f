// Generate rows: the same row a number of times, or for ever at an interval.
#include "frontend/lowering/values.h"
#include "frontend/steps/sources/declared_fields.h"

namespace ktrc::frontend {

static ir::Ref constantValue(StageBuilder &b, const Setting &field, const FieldMeta &meta) {
  std::string text = field["nullif"].text();
  if (field["set_empty_string"].flag())
    return emptyValue(b, meta.type);
  if (text.empty())
    return b.null(meta.type);
  return meta.type == Type::String ? b.string(text)
                                   : b.once([&] { return parseText(b, b.string(text), meta); });
}

static Rows ticks(Step &step) {
  step["limit"].ignore();
  return step.source("rows.tick", Attr::dict({{"interval", step["interval_in_ms"].text()}}),
                     {step.newField(step["row_time_field"].text(), Type::Date),
                      step.newField(step["last_time_field"].text(), Type::Date)});
}

static Rows countedRows(Step &step) {
  step.settings().ignore({"interval_in_ms", "row_time_field", "last_time_field"});
  return step.source("rows.generate", Attr::dict({{"count", step["limit"].text()}}),
                     {step.newField("", Type::Integer)});
}

static void lowerRowGenerator(Step &step) {
  // A hop into this step only makes it wait for the steps before.
  if (step.hasInput())
    step.map(step.input(), [](StageBuilder &b) { b.emitNothing(); });

  step.output(step.map(step["never_ending"].flag() ? ticks(step) : countedRows(step), [&](StageBuilder &b) {
    std::erase_if(b.row.fields, [](const Field &field) { return field.meta.name.empty(); });
    for (const Setting &field : namedFields(step)) {
      FieldMeta meta = readDeclaredField(step, field);
      b.row.add(meta, constantValue(b, field, meta));
    }
  }));
}
KTRC_STEP(RowGenerator, lowerRowGenerator);

} // namespace ktrc::frontend
