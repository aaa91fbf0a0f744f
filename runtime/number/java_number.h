// What Java does with its primitive numbers, where C++ does otherwise.
#pragma once

#include "runtime/base/arena.h"
#include "runtime/number/rounding.h"

#include <cmath>

namespace ktrc {

/// The cast to long: it saturates, and NaN gives zero.
inline int64_t truncateToLong(double value) noexcept {
  if (std::fabs(value) < 0x1p63) [[likely]]
    return static_cast<int64_t>(value);
  return std::isnan(value) ? 0 : value > 0 ? INT64_MAX : INT64_MIN;
}

/// Math.round: halves go towards positive infinity.
inline int64_t roundToLong(double value) noexcept {
  double floor = std::floor(value);
  return truncateToLong(value - floor >= 0.5 ? floor + 1 : floor);
}

/// Double.compare: -0.0 is below 0.0, and NaN is above all and equal to itself.
inline int compareDoubles(double a, double b) noexcept {
  auto rank = [](double value) {
    auto bits = __builtin_bit_cast(int64_t, value);
    return std::isnan(value) ? INT64_MAX : bits < 0 ? bits ^ INT64_MAX : bits;
  };
  return (rank(a) > rank(b)) - (rank(a) < rank(b));
}

/// Long.toString
Str javaIntegerText(Arena &arena, int64_t value) noexcept;
/// Double.toString: `1.0`, `0.001`, `1.0E-4`, `1.0E7`.
Str javaNumberText(Arena &arena, double value) noexcept;

/// Rounds the printed digits rather than the binary value, as BigDecimal.valueOf(x).setScale does.
double roundDecimal(double value, int32_t places, Rounding mode);
int64_t roundDecimal(int64_t value, int32_t places, Rounding mode);

} // namespace ktrc
