#include "runtime/engine/morsel.h"

#include "runtime/engine/pipeline.h"

#include <algorithm>

namespace ktrc {

Morsel::Morsel(const TransformationPlan &plan, std::span<StepRun> steps)
    : steps(steps), counters(steps.size()), scratch(plan.nodes.size()),
      batches(plan.streamWidths.size() + 1) {
  context.morsel = this;
  for (size_t stream = 0; stream < plan.streamWidths.size(); ++stream)
    batches[stream].width = plan.streamWidths[stream];
}

void Morsel::log(const StepRun &step, LogLevel level, std::string_view text) {
  if (!pipeline)
    step.log(level, text);
  else if (step.scope->log.shows(level))
    logLines.push_back({context.origin, &step, level, std::string(text)});
}

std::string Morsel::locateRow() { return pipeline ? pipeline->locate(*this, context.origin) : std::string(); }

void Morsel::flush() { pipeline->flush(*this); }

void Morsel::recordCurrentException() {
  if (failure && failure->origin <= context.origin)
    return;
  try {
    throw;
  } catch (const Error &error) {
    failure = {context.origin, context.step, error};
  } catch (const std::bad_alloc &) {
    failure = {context.origin, context.step, Error("out of memory", Severity::Fatal)};
  } catch (const std::exception &other) {
    failure = {context.origin, context.step, Error(other.what(), Severity::Fatal)};
  }
}

void Morsel::reset() {
  context.arena.reset();
  context.lines.reset();
  for (Batch &batch : batches)
    batch.clear();
  std::ranges::fill(counters, Counters());
  logLines.clear();
  failure.reset();
  task = 0;
}

} // namespace ktrc
