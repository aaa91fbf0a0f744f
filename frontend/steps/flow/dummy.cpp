#include "frontend/steps/flow/final_input.h"

namespace ktrc::frontend {

static void lowerDummy(Step &step) { step.output(finalInput(step)); }
KTRC_STEP(Dummy, lowerDummy);

} // namespace ktrc::frontend
