// Add value fields changing sequence: a counter that starts again whenever the watched fields change.
#include "frontend/lowering/values.h"
#include "frontend/steps/rows/row_state.h"

namespace ktrc::frontend {

static void lowerFieldsChangeSequence(Step &step) {
  step.transform("FieldsChangeSequence001", [&](StageBuilder &b) {
    ir::Ref start = integerSetting(b, step["start"], 1);
    ir::Ref increment = integerSetting(b, step["increment"], 1);
    ir::Ref counter = b.state([&] { return start; });

    Row watched = listedFieldsOrAll(b);
    for (Field &field : watched.fields)
      field = materialize(b, field);
    KeptRow kept(b, watched);
    Row previous = kept.get();
    ir::Ref same = b.boolean(true);
    for (size_t i = 0; i < watched.fields.size(); ++i)
      same = b.both(same, [&] {
        return b.call("integer.equal",
                      {compareFields(b, previous.fields[i], watched.fields[i]), b.integer(0)});
      });
    kept.set(watched);

    ir::Ref value = b.call("value.select", {same, b.get(counter), start});
    b.set(counter, b.call("integer.add", {value, increment}));
    FieldMeta &result = addNamedField(b, b.row, step["resultfieldName"], value);
    result.length = 10;
    result.precision = 0;
  });
}
KTRC_STEP(FieldsChangeSequence, lowerFieldsChangeSequence);

} // namespace ktrc::frontend
