// Wait for.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerDelay(Entry &entry) {
  int64_t scale = entry["scaletime"].integer(0);
  entry.call("flow.delay")
      .keepErrors()
      .text("time", "maximumTimeout")
      .set("unitMillis", scale == 0   ? 1000
                         : scale == 1 ? 60'000
                                      : 3'600'000);
}
KTRC_JOB_ENTRY(DELAY, lowerDelay);

} // namespace ktrc::frontend
