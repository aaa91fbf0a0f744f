// Numeric fields from and to text. Both classes are made once for a run, from what `describeFormat` gave.
//
// Their public numbers steer the fast paths of number_inline.cpp, which handle up to eight digits under a
// plain mask. Each is chosen so that one comparison decides both whether the mask and whether the value fits.
#pragma once

#include "runtime/convert/field_reader.h"
#include "runtime/number/decimal_format.h"

namespace ktrc {

class NumberReader {
public:
  explicit NumberReader(const Attr &description);

  /// Empty text is null.
  std::optional<int64_t> readInteger(Arena &arena, Str text) const;
  std::optional<double> readNumber(Arena &arena, Str text) const;
  std::optional<BigNumber> readBigNumber(Arena &arena, Str text) const;

  /// The longest text for the fast path: eight, or zero.
  uint32_t fastSize = 0;
  char decimalSymbol = 0;

private:
  /// Throws for misplaced grouping, and gives nothing for any other fault.
  std::optional<ParsedNumber> tryParse(Arena &arena, Str text) const;
  std::optional<ParsedNumber> parse(Arena &arena, Str text) const;
  [[noreturn]] void refuse(Str text) const;

  FieldReader field;
  std::string mask;
  DecimalFormat format;
  bool isLenient;
};

class NumberWriter {
public:
  /// The length replaces the description's, since it may be known only now.
  NumberWriter(const Attr &description, int64_t length);

  KTRC_IN_REGISTERS TextBuilder append(Arena &arena, TextBuilder out, int64_t value) const;
  KTRC_IN_REGISTERS TextBuilder append(Arena &arena, TextBuilder out, double value) const;
  KTRC_IN_REGISTERS TextBuilder append(Arena &arena, TextBuilder out, BigNumber value) const;

  /// The fast paths take magnitudes below these, a Number's after scaling: 10^8, or zero.
  uint64_t integerLimit = 0;
  double numberLimit = 0;
  /// Ten to the power of `fractionDigits`.
  double scale = 1;
  uint32_t fractionDigits = 0;
  uint32_t minFractionDigits = 0;
  /// Of eight digits, how many leading zeros may be dropped.
  uint32_t droppableZeros = 7;
  /// The mask has more fraction digits than the fast path, which therefore must not round.
  bool needsExactValue = false;
  char decimalSymbol = 0;

private:
  DecimalFormat format;
};

} // namespace ktrc
