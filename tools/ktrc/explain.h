// The text of `ktrc explain`.
#pragma once

#include "frontend/project.h"

namespace ktrc::tool {

/// A line for each remark, led by its place in the sources.
std::string explainRemarks(std::span<const frontend::Remark> remarks);

} // namespace ktrc::tool
