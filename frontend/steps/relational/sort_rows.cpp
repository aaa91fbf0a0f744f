// Sort rows. The way that it compares each key field stays on the field, for the steps downstream.
#include "frontend/lowering/values.h"
#include "frontend/steps/relational/keyed_rows.h"
#include "frontend/steps/rows/row_state.h"

namespace ktrc::frontend {

static Field prepareKeyField(StageBuilder &b, const Setting &setting) {
  std::optional<size_t> position = b.row.find(setting["name"]);
  Field missing = unnamed(b, b.null(Type::String));
  Field &field = position ? b.row.fields[*position] : missing;
  field = materialize(b, field);
  field.meta.descending = !setting["ascending"].flag();
  field.meta.caseInsensitive = !setting["case_sensitive"].flag(true);
  field.meta.collatorStrength.reset();
  if (setting["collator_enabled"].flag())
    field.meta.collatorStrength =
        static_cast<int>(setting["collator_strength"].choice({"0", "1", "2", "3"}, 2));
  setting["collator_strength"].ignore();
  return field;
}

/// Presorted fields are not sorted on. Instead the key begins with the number of their run.
static Rows numberRuns(Step &step, const Rows &rows, const std::vector<Setting> &presorted) {
  return withKey(step, rows, [&](StageBuilder &b) {
    std::vector<Field> fields;
    for (const Setting &name : presorted)
      fields.push_back(b.field(name));
    RowCount runs(b);
    b.when(startsRun(b, makeKey(b, fields)), [&] { runs.next(); });
    return runs.get();
  });
}

static void lowerSortRows(Step &step) {
  // The memory limit takes the place of these.
  step.settings().ignore({"prefix", "sort_size", "free_memory", "compress", "compress_variable"});
  std::vector<Setting> fields = step["fields"].all("field"), presorted;
  for (const Setting &field : fields)
    if (field["presorted"].flag())
      presorted.push_back(field["name"]);

  Rows rows = presorted.empty() ? step.input() : numberRuns(step, step.input(), presorted);
  Rows keyed = withKey(step, rows, [&](StageBuilder &b) {
    std::vector<Field> key;
    if (!presorted.empty()) {
      key.push_back(b.row.fields.front());
      dropFields(b, 1);
    }
    for (const Setting &field : fields)
      key.push_back(prepareKeyField(b, field));
    return makeKey(b, key);
  });
  step.output(step.map(sortByKey(step, keyed, step["directory"].text()), [&](StageBuilder &b) {
    dropFields(b, 1);
    if (step["unique_rows"].flag())
      b.when(startsRun(b, b.input.fields.front().value), [&] { b.emitRow(); });
  }));
}
KTRC_STEP(SortRows, lowerSortRows);

} // namespace ktrc::frontend
