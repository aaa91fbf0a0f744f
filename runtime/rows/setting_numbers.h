// Whole numbers in settings, which may hold variables and so are read when a step initialises.
#pragma once

#include "runtime/base/value.h"

namespace ktrc {

/// Long.parseLong: an optional sign and digits, with nothing around them.
std::optional<int64_t> parseWholeNumber(Str text) noexcept;

} // namespace ktrc
