// One batch of source rows on its way through a pipeline, with all that it gives rise to.
//
// Its log lines, counters and error wait here until the morsel is committed, which happens in input order.
// That is why results do not depend on the number of threads.
#pragma once

#include "runtime/base/context.h"
#include "runtime/base/error.h"
#include "runtime/engine/batch.h"
#include "runtime/engine/step_run.h"

namespace ktrc {

class Pipeline;
struct TransformationPlan;

class Morsel {
public:
  struct LogLine {
    uint32_t origin;
    const StepRun *step;
    LogLevel level;
    std::string text;
  };

  struct Failure {
    uint32_t origin;
    uint32_t step;
    Error error;
  };

  Morsel(const TransformationPlan &plan, std::span<StepRun> steps);

  Batch &batch(uint32_t stream) { return batches[stream]; }

  /// Logs on behalf of the current row, once the morsel is committed.
  void log(const StepRun &step, LogLevel level, std::string_view text);
  /// The place that the current row came from, such as "in.csv, line 7", or nothing.
  std::string locateRow();
  /// Sends the rows made so far downstream and empties the outputs, so that one input row may give rise to
  /// any number of rows in bounded memory. Throws if the run has ended meanwhile.
  void flush();

  /// Records the exception being handled, unless an earlier row has failed.
  void recordCurrentException();
  /// Makes the morsel ready for the next batch.
  void reset();

  Context context;
  std::span<StepRun> steps;
  /// Rises with each morsel of the run.
  uint64_t sequence = 0;
  /// By step.
  std::vector<Counters> counters;
  /// By node.
  std::vector<std::shared_ptr<void>> scratch;
  std::vector<LogLine> logLines;
  std::optional<Failure> failure;

  Pipeline *pipeline = nullptr;
  /// The next task of the pipeline to run on this morsel.
  size_t task = 0;

private:
  std::vector<Batch> batches;
};

} // namespace ktrc
