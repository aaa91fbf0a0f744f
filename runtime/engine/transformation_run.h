// Runs a transformation: initialises every step, drains the nodes in order, closes them, and logs counters.
#pragma once

#include "runtime/engine/plan.h"
#include "runtime/engine/step_run.h"

namespace ktrc {

struct TransformationResult {
  bool initialised = false;
  /// Ended early, by an error or on purpose.
  bool stopped = false;
  int64_t errors = 0;
  std::vector<StepRun> steps;
};

/// The scope's variables must already hold the parameters and the `Internal.*` names.
TransformationResult runTransformation(const TransformationPlan &plan, Scope &scope);

} // namespace ktrc
