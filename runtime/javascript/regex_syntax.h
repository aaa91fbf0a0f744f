// Rhino's regular expressions, rewritten as Java's.
#pragma once

#include "runtime/regex/regex.h"

namespace ktrc::javascript {

/// The result matches UTF-16 units, so subjects must have their surrogate pairs cut apart. Throws a
/// SyntaxError.
std::shared_ptr<const Regex> compileRegex(Str pattern, Str flags);
bool isValidRegex(Str pattern, Str flags);

} // namespace ktrc::javascript
