// A decimal number as a list of digits: what text, integers, doubles and BigNumbers are converted through.
#pragma once

#include "runtime/base/text_builder.h"
#include "runtime/number/rounding.h"

#include <array>

namespace ktrc {

/// Those that a double holds exactly.
inline constexpr std::array<double, 23> powersOfTen = [] {
  std::array<double, 23> powers = {1};
  for (size_t i = 1; i < powers.size(); ++i)
    powers[i] = powers[i - 1] * 10;
  return powers;
}();

/// The value is 0.DIGITS times ten to the power of `point`. The digits are borrowed, and may be changed.
struct Digits {
  /// Room for the digits of any integer or double.
  using Buffer = std::array<char, 32>;

  /// ASCII, and never starting with a zero. There are none in zero.
  char *data = nullptr;
  int64_t count = 0;
  int64_t point = 0;
  bool negative = false;

  static Digits ofInteger(Buffer &buffer, int64_t value) noexcept;
  /// The digits that Java prints of a finite double: as a rule, the fewest that identify it.
  static Digits ofDouble(Buffer &buffer, double value) noexcept;

  bool isZero() const { return count == 0; }
  /// Zero outside the list.
  char at(int64_t index) const { return index >= 0 && index < count ? data[index] : '0'; }

  void dropTrailingZeros() noexcept;
  /// Rounds to the first `keep` digits, which may be none or fewer, and drops trailing zeros.
  void round(int64_t keep, Rounding mode);

  /// Correctly rounded.
  double toDouble() const noexcept;
  /// Nothing unless the value is whole and fits.
  std::optional<int64_t> toExactInteger() const noexcept;

  /// Appends the digits at the positions from `begin` up to `end`.
  void appendTo(Arena &arena, TextBuilder &out, int64_t begin, int64_t end) const;
};

} // namespace ktrc
