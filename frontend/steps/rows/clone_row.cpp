// Clone row: each row, as number 0, and then its clones.
#include "frontend/lowering/values.h"
#include "frontend/steps/rows/row_state.h"

namespace ktrc::frontend {

static ir::Ref cloneCount(StageBuilder &b) {
  const Step &step = b.step;
  if (!step["nrcloneinfield"].flag())
    return integerSetting(b, step["nrclones"], 0);
  Field field = b.field(step["nrclonefield"]);
  ir::Ref count = valueAs(b, field, Type::Integer);
  b.when(b.call("value.is_null", {count}), [&] {
    b.call("run.fail", {b.string("The number of clones, in field [" + field.meta.name + "], is null")});
  });
  return count;
}

static void lowerCloneRow(Step &step) {
  // Each of these counts only when its box is ticked.
  step.settings().ignore({"nrclones", "nrclonefield", "cloneflagfield", "clonenumfield"});
  step.transform([&](StageBuilder &b) {
    ir::Ref clones = cloneCount(b);
    auto isPositive = [&](ir::Ref value) { return b.call("integer.less", {b.integer(0), value}); };
    ir::Ref rows = b.call("value.select",
                          {isPositive(clones), b.call("integer.add", {clones, b.integer(1)}), b.integer(1)});
    b.repeat(rows, [&](ir::Ref number) {
      if (step["addcloneflag"].flag())
        addNamedField(b, b.row, step["cloneflagfield"], isPositive(number));
      if (step["addclonenum"].flag())
        addNamedField(b, b.row, step["clonenumfield"], number);
      b.emitRow();
    });
  });
}
KTRC_STEP(CloneRow, lowerCloneRow);

} // namespace ktrc::frontend
