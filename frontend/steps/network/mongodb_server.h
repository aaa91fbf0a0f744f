// What MongoDB input and output share.
#pragma once

#include "frontend/lowering/step.h"
#include "runtime/base/attr.h"

namespace ktrc::frontend {

/// The settings of the connection that both steps spell alike.
Attr readMongoServer(Step &step);

} // namespace ktrc::frontend
