// Runs a job: walks its hops depth first, in file order, handing a Result from entry to entry.
#pragma once

#include "runtime/engine/scope.h"

namespace ktrc {

/// The scope must have entered the job's document. The result is that of the branch run last.
Result runJob(Scope &scope, const Result &previous);

} // namespace ktrc
