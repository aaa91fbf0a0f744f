// The ways to round a decimal number.
#pragma once

#include <cstdint>

namespace ktrc {

/// Numbered as in java.math.BigDecimal. Kettle adds the first.
enum class Rounding : int8_t {
  HalfCeiling = -1,
  Up,
  Down,
  Ceiling,
  Floor,
  HalfUp,
  HalfDown,
  HalfEven,
  Unnecessary,
};

/// Throws for a number that names no mode.
Rounding roundingNumbered(int64_t number);

/// Whether an inexact result moves away from zero. `versusHalf` compares what is dropped with half a unit.
bool roundsAway(Rounding mode, bool negative, int versusHalf, bool isOdd);

} // namespace ktrc
