// Detect empty stream: one row of nulls if no row arrives, and else none.
#include "frontend/steps/rows/row_state.h"

namespace ktrc::frontend {

static void lowerDetectEmptyStream(Step &step) {
  step.transform([&](StageBuilder &b) {
    RowCount seen(b);
    seen.next();
    for (Field &field : b.row.fields)
      field.value = b.null(field.meta.storedType());
    b.atFinish([&] { b.when(seen.isPositive(), {}, [&] { b.emitRow(); }); });
  });
}
KTRC_STEP(DetectEmptyStream, lowerDetectEmptyStream);

} // namespace ktrc::frontend
