// A counter that several steps, or copies of a step, draw numbers from.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/rows/shared_in_run.h"

namespace ktrc {
namespace {

struct SharedCounter {
  int64_t start, increment, limit, value;
};

} // namespace

static SharedCounter &counterNamed(Context &context, const StepRun &step, Str name, int64_t start,
                                   int64_t increment, int64_t limit) {
  SharedCounter &counter = sharedInRun(context, step, name, SharedCounter{start, increment, limit, start});
  if (counter.start != start || counter.increment != increment || counter.limit != limit)
    fail("Another step uses the counter [{}] with a different start, increment or maximum", name);
  return counter;
}
static int64_t counterValue(const SharedCounter &counter) noexcept { return counter.value; }
static void setCounter(SharedCounter &counter, int64_t value) noexcept { counter.value = value; }

KTRC_BUILTIN(counter_named, counterNamed, Reads);
// Stages that are merely ordered run beside each other, and would race for the numbers.
KTRC_BUILTIN(counter_get, counterValue, Outside);
KTRC_BUILTIN(counter_set, setCounter, Outside);

} // namespace ktrc
