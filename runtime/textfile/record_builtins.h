// The slow paths of record_inline.cpp.
#pragma once

#include "runtime/encoding/encoding.h"

namespace ktrc {

/// Every quote in the text is one of a pair.
Str undoubleQuotes(Arena &arena, Str text, char quote) noexcept;
[[noreturn]] void failInvalidField(Str field, Str encoding);

} // namespace ktrc
