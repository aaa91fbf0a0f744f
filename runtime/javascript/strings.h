// What the quick string built-ins fall back on, and share with regular expressions.
#pragma once

#include "runtime/base/text_builder.h"
#include "runtime/javascript/table.h"

namespace ktrc::javascript {

Str appendLong(Arena &arena, Str left, Str right);
Table &splitAtText(Context &context, Str text, Str separator, int64_t limit) noexcept;

/// Appends a replacement, in which `$&`, `$1` and the like stand for parts of the subject. `offsets` has a
/// start and an end for the match and for each group, which are npos if it took no part.
void appendReplacement(Arena &arena, TextBuilder &out, Str replacement, Str subject,
                       std::span<const size_t> offsets);

} // namespace ktrc::javascript
