// Judges many files on all cores. The workers are processes, since the front end has state of its own, and
// so that a file on which the compiler crashes or hangs costs only its own verdict.
#pragma once

#include "runtime/base/function_ref.h"
#include "tools/ktrc/check/verdict.h"

namespace ktrc::tool {

/// In the order of the paths.
std::vector<Verdict> judgeAll(const std::vector<std::string> &paths,
                              FunctionRef<Verdict(const std::string &)> judgeOne);

} // namespace ktrc::tool
