// The errors that a script can catch. An Error's `kind` is the name that the script sees.
#pragma once

#include "runtime/script/object.h"

namespace ktrc::javascript {

[[noreturn]] inline void throwScriptError(Str kind, Str message) { throwJava(kind, message); }

/// For built-ins that walk nested arrays and objects, which may also hold themselves.
inline void checkNesting(int depth) {
  if (depth > 1000)
    throwScriptError("TypeError", "the value is nested too deeply, or holds itself");
}

} // namespace ktrc::javascript
