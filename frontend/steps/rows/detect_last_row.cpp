// Identify last row in a stream. Each row is held back until the next one, or the end, has come.
#include "frontend/steps/rows/row_state.h"

namespace ktrc::frontend {

static void lowerDetectLastRow(Step &step) {
  step.transform([&](StageBuilder &b) {
    RowCount seen(b);
    KeptRow held(b, b.input);
    auto release = [&](bool isLast) {
      b.when(seen.isPositive(), [&] {
        Row row = held.get();
        addNamedField(b, row, step["resultfieldname"], b.boolean(isLast));
        b.emitRow(row);
      });
    };
    release(false);
    held.set(b.input);
    seen.next();
    b.atFinish([&] { release(true); });
  });
}
KTRC_STEP(DetectLastRow, lowerDetectLastRow);

} // namespace ktrc::frontend
