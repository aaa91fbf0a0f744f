// One copy of one step, during one run. Fusion removes steps from the code, but not from the log.
#pragma once

#include "runtime/engine/counters.h"
#include "runtime/engine/scope.h"

namespace ktrc {

struct StepRun {
  Scope *scope = nullptr;
  uint32_t index = 0;
  std::string_view name;
  uint32_t copy = 0;
  uint32_t copies = 1;
  /// The transformation's variables at its start, and the step's own `Internal.Step.*`.
  Variables variables;
  /// The totals of committed batches.
  Counters counters;

  /// `name.copy`
  std::string subject() const;
  /// Logs at once. While working on rows, use Morsel::log.
  void log(LogLevel level, std::string_view text) const;
};

} // namespace ktrc
