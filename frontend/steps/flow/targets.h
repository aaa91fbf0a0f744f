// Settings that name the step to which some rows go.
#pragma once

#include "frontend/lowering/step.h"

#include <algorithm>

namespace ktrc::frontend {

/// Kettle takes the name of a step that has since been deleted for no name.
inline bool namesStep(const Step &step, const Setting &target) {
  std::string name = target.text();
  return std::ranges::any_of(step.document().all("step"),
                             [&](const Setting &other) { return sameName(other["name"].text(), name); });
}

} // namespace ktrc::frontend
