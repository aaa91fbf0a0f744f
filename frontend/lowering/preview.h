// What `ktrc preview` changes in lowering. The module's `preview` setting holds a `path` and a `step`.
#pragma once

#include "frontend/lowering/step.h"

namespace ktrc::frontend {

/// By step, what to lower in place of the step's own kind, or null. In a preview, the steps that do not
/// feed the previewed one are cut off, and those that write only pass their rows on.
std::vector<void (*)(Step &)> standInsForPreview(StepGraph &graph);

/// Gives the rows back. If they are the previewed step's, they also go to the operator `preview.collect`.
Rows tapForPreview(Step &step, const Rows &rows);

} // namespace ktrc::frontend
