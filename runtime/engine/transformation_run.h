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
  /// Keeps the names of the steps alive, where the program does not.
  std::shared_ptr<const void> owner;
};

/// The scope's variables must already hold the parameters and the `Internal.*` names.
TransformationResult runTransformation(const TransformationPlan &plan, Scope &scope);
/// The part of that which is not late binding, nor the log lines of the start and the end.
TransformationResult executeTransformation(const TransformationPlan &plan, Scope &scope);

/// The counters of the steps that the transformation's log settings name.
Counters linesOf(const Document &transformation, const TransformationResult &run);

} // namespace ktrc
