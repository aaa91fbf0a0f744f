#pragma once

#include "runtime/base/context.h"

namespace ktrc::formula {

/// The formula language's division: 34 decimal places, without trailing zeros.
BigNumber divide(Context &context, BigNumber dividend, BigNumber divisor);

} // namespace ktrc::formula
