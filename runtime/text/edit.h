// Small operations on text that the compiler and the built-ins share.
#pragma once

#include "runtime/base/value.h"

namespace ktrc {

/// Integer.parseInt: a sign and digits, with no blanks, that fit in 32 bits.
std::optional<int32_t> parseJavaInt(Str text, int base = 10) noexcept;

} // namespace ktrc
