#include "frontend/lowering/step.h"

namespace ktrc::frontend {

static void lowerDummy(Step &step) { step.output(step.input()); }
KTRC_STEP(Dummy, lowerDummy);

} // namespace ktrc::frontend
