// JavaScript's numbers as text and back, with Rhino's habits.
#pragma once

#include "runtime/base/text_builder.h"

#include <cmath>

namespace ktrc::javascript {

/// Whether an integer holds the number exactly.
inline bool isWhole(double number) {
  return std::fabs(number) < 0x1p53 && number == static_cast<double>(static_cast<int64_t>(number));
}

Str numberText(Arena &arena, double number) noexcept;
void appendNumber(Arena &arena, TextBuilder &out, double number);
/// ToNumber: NaN unless all of the text is a number.
double textNumber(Str text) noexcept;
/// Drops what JavaScript calls white space from both ends.
Str trimSpace(Str text) noexcept;
int32_t hugeToInt32(double number) noexcept;

} // namespace ktrc::javascript
