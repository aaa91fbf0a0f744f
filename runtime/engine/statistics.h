// Rows and times by step, summed over all runs of each transformation, for --stats-json.
#pragma once

#include "runtime/engine/step_run.h"

#include <atomic>
#include <chrono>
#include <span>

namespace ktrc {

/// Set once, before anything runs.
inline bool gathersStatistics = false;

/// Adds its lifetime to a total of nanoseconds, if statistics are gathered.
class Stopwatch {
public:
  explicit Stopwatch(std::atomic<int64_t> &total) : total(total), start(now()) {}
  Stopwatch(const Stopwatch &) = delete;
  ~Stopwatch() {
    if (gathersStatistics)
      total += now() - start;
  }

private:
  static int64_t now() {
    using namespace std::chrono;
    return gathersStatistics ? nanoseconds(steady_clock::now().time_since_epoch()).count() : 0;
  }

  std::atomic<int64_t> &total;
  int64_t start;
};

/// Takes a finished run of a transformation, and the nanoseconds that each step worked.
void addStatistics(const Scope &scope, std::span<const StepRun> steps,
                   std::span<const std::atomic<int64_t>> busyTimes);
std::string statisticsAsJson(int exitCode, int64_t millis);

} // namespace ktrc
