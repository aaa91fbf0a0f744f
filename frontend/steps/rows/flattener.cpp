// Row flattener: spreads one field of consecutive rows over several. The other fields are the last row's.
#include "frontend/steps/rows/row_state.h"

namespace ktrc::frontend {

static void flatten(StageBuilder &b) {
  const Step &step = b.step;
  Field source = b.field(step["field_name"]);
  std::vector<Setting> targets = step["fields"].all("field");
  if (targets.empty())
    step["fields"].error("missing-setting", "lists no target fields");
  if (std::optional<size_t> index = b.row.indexOf(source.meta.name))
    b.row.fields.erase(b.row.fields.begin() + static_cast<ptrdiff_t>(*index));

  KeptRow others(b, b.row);
  others.set(b.row);
  RowCount filled(b);
  ir::Ref position = filled.next();
  auto isAt = [&](size_t number) {
    return b.call("integer.equal", {position, b.integer(static_cast<int64_t>(number))});
  };
  ir::Ref none = b.null(source.meta.storedType());
  std::vector<ir::Ref> slots;
  for (size_t i = 0; i < targets.size(); ++i) {
    slots.push_back(b.state([&] { return none; }));
    b.when(isAt(i + 1), [&] { b.set(slots[i], source.value); });
  }

  auto release = [&] {
    Row row = others.get();
    for (size_t i = 0; i < targets.size(); ++i) {
      FieldMeta meta = source.meta;
      meta.name = targets[i]["name"].text();
      meta.origin = step.name();
      row.add(meta, b.get(slots[i]));
      b.set(slots[i], none);
    }
    filled.reset();
    b.emitRow(row);
  };
  b.when(isAt(targets.size()), release);
  b.atFinish([&] { b.when(filled.isPositive(), release); });
}

static void lowerFlattener(Step &step) {
  step.transform([](StageBuilder &b) { flatten(b); });
}
KTRC_STEP(Flattener, lowerFlattener);
// The id in older files.
KTRC_STEP(Flatterner, lowerFlattener);

} // namespace ktrc::frontend
