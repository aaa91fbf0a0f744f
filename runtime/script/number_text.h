#pragma once

#include "runtime/base/arena.h"

namespace ktrc {

/// JavaScript's text of a number: `1`, `0.000001`, `1e-7`, `1e+21`. Scalar code calls `script.number_text`.
Str scriptNumberText(Arena &arena, double value) noexcept;

} // namespace ktrc
