// The input of a step that is often the common end of unlike branches, such as Dummy.
#pragma once

#include "frontend/lowering/step.h"

namespace ktrc::frontend {

/// As `Step::input`. But if no hop leaves the step, the hops that arrive may differ in their fields, as Pan
/// allows, and only the leading fields that all share are kept.
Rows finalInput(Step &step);

} // namespace ktrc::frontend
