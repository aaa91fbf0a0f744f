// Java 8's java.text.DecimalFormat. It prints and reads Digits, and so serves all three numeric types.
#pragma once

#include "runtime/number/digits.h"

#include <string>

namespace ktrc {

struct Locale;

struct NumberSymbols {
  explicit NumberSymbols(const Locale &locale);

  std::string decimal;
  /// Replaces `decimal` in a mask that holds a currency sign.
  std::string monetaryDecimal;
  std::string grouping;
  std::string minus;
  std::string currency;
  std::string currencyCode;
};

struct ParsedNumber {
  enum class Kind : uint8_t { Finite, Infinite, NotANumber };

  Kind kind = Kind::Finite;
  /// As written, with trailing zeros. The mask's percent or per-mille sign is not yet divided out.
  Digits digits;
  /// The bytes read.
  size_t size = 0;
  /// The digits after the last grouping symbol of the integer part, if there was one.
  std::optional<int64_t> lastGroupSize;
};

/// Immutable in use, so threads may share it.
class DecimalFormat {
public:
  struct Affixes {
    std::string prefix;
    std::string suffix;

    bool operator==(const Affixes &) const = default;
  };

  /// Throws an Error with the reason if Java would refuse the mask, which must not be empty.
  DecimalFormat(std::string_view mask, NumberSymbols symbols);

  void format(Arena &arena, TextBuilder &out, int64_t value) const;
  void format(Arena &arena, TextBuilder &out, double value) const;
  /// The digits are exact.
  void format(Arena &arena, TextBuilder &out, Digits digits) const;

  /// Reads a number from the front of the text. `room` takes its digits, and must be as long as the text.
  std::optional<ParsedNumber> parse(Str text, char *room) const noexcept;
  double toDouble(const ParsedNumber &number) const noexcept;
  /// Cuts a fraction off, and saturates.
  int64_t toInteger(const ParsedNumber &number) const noexcept;

  /// Whether numbers have nothing around them but a leading `-`, and are not scaled.
  bool isBare() const;

  NumberSymbols symbols;
  Affixes positive;
  Affixes negative;
  int64_t minIntegerDigits = 0;
  /// Only with an exponent.
  int64_t maxIntegerDigits = 0;
  int64_t minFractionDigits = 0;
  int64_t maxFractionDigits = 0;
  /// Zero for no exponent.
  int64_t minExponentDigits = 0;
  /// Zero for no grouping.
  int64_t groupingSize = 0;
  /// The power of ten that a percent or per-mille sign stands for.
  int multiplierExponent = 0;
  bool alwaysShowsDecimal = false;

private:
  int64_t digitsToKeep(const Digits &digits) const;
  void print(Arena &arena, TextBuilder &out, Digits digits, Rounding mode) const;
  void printFixed(Arena &arena, TextBuilder &out, const Digits &digits) const;
  void printScientific(Arena &arena, TextBuilder &out, const Digits &digits) const;
  bool takeDigits(Str &text, ParsedNumber &number) const;
  std::optional<int64_t> takeExponent(Str &text) const;
};

inline constexpr std::string_view notANumberSymbol = "\uFFFD";
inline constexpr std::string_view infinitySymbol = "\u221E";

} // namespace ktrc
