// What one step may learn about another, once that has finished.
#include "runtime/base/builtin.h"
#include "runtime/engine/morsel.h"
#include "runtime/time/time_zone.h"

namespace ktrc {

static int64_t counterOf(Context &context, int64_t step, int64_t counter) noexcept {
  return context.morsel->steps[step].counters.values[counter];
}
static int64_t millisSince(int64_t start) noexcept { return currentMillis() - start; }
KTRC_BUILTIN(step_counter, counterOf, Reads);
KTRC_BUILTIN(step_millis_since, millisSince, Reads);

} // namespace ktrc
