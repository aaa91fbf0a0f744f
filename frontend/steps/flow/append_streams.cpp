// Append streams and Prioritize streams: all the rows of one hop, and then all of the next.
#include "frontend/lowering/step_state.h"

#include <fmt/core.h>

namespace ktrc::frontend {

static void appendAll(Step &step, const std::vector<Setting> &sources) {
  std::vector<Rows> inputs;
  for (const Setting &source : sources) {
    const Layout &layout = inputs.emplace_back(step.inputFrom(source)).layout, &first = inputs.front().layout;
    if (std::string mismatch = describeMismatch(first, layout); !mismatch.empty())
      return source.error("layout-mismatch",
                          fmt::format("needs the same fields in both `{}` and `{}`, but {}",
                                      sources.front().text(), source.text(), mismatch));
  }
  Rows earlier;
  for (const Rows &rows : storedAlike(step, inputs)) {
    earlier = step.after(rows, earlier);
    step.output(earlier);
  }
}

static void lowerAppend(Step &step) { appendAll(step, {step["head_name"], step["tail_name"]}); }
KTRC_STEP(Append, lowerAppend);

static void lowerPrioritizeStreams(Step &step) {
  std::vector<Setting> sources;
  for (const Setting &source : step["steps"].all("step"))
    sources.push_back(source["name"]);
  if (sources.empty())
    step["steps"].error("missing-setting", "lists no step to read from");
  appendAll(step, sources);
}
KTRC_STEP(PrioritizeStreams, lowerPrioritizeStreams);

} // namespace ktrc::frontend
