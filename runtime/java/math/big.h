// What other classes need of BigDecimal and BigInteger.
#pragma once

#include "runtime/base/context.h"

namespace ktrc::java {

/// `new BigDecimal(double)`: every digit of the binary value. Throws unless it is finite.
BigNumber exactly(Arena &arena, double value);
Str bigIntegerText(Context &context, BigNumber value, int64_t radix);

} // namespace ktrc::java
