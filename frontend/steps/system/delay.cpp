// Delay row.
#include "frontend/lowering/step.h"

namespace ktrc::frontend {

static void lowerDelay(Step &step) {
  constexpr int64_t unitMillis[] = {1, 1000, 60'000, 3'600'000};
  size_t unit = step["scaletime"].choice({"milliseconds", "seconds", "minutes", "hours"}, 1);
  Attr settings = Attr::dict({{"amount", step["timeout"].text()}, {"unitMillis", unitMillis[unit]}});
  step.output(step.addOperator("rows.delay", settings, {{step.input(), 0}}, {{{}, {0}}}).front());
}
KTRC_STEP(Delay, lowerDelay);

} // namespace ktrc::frontend
