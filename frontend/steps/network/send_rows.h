// Lowers a step to one of the runtime's RowSender operators.
#pragma once

#include "frontend/lowering/step.h"
#include "runtime/base/attr.h"

namespace ktrc::frontend {

/// The code computes each row's operands, and may add to the settings. The rows go on unchanged.
void sendRows(Step &step, std::string_view kind, const Attr &settings,
              FunctionRef<std::vector<ir::Ref>(StageBuilder &)> code);

} // namespace ktrc::frontend
