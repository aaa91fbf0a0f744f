// Reads a DecimalFormat mask: `PREFIX NUMBER SUFFIX`, and perhaps a second such part for negative numbers.
#include "runtime/base/error.h"
#include "runtime/locale/locale.h"
#include "runtime/number/decimal_format.h"

#include <algorithm>

namespace ktrc {
namespace {

constexpr std::string_view numberCharacters = "#0,.";

class MaskReader {
public:
  MaskReader(std::string_view mask, DecimalFormat &format) : mask(mask), rest(mask), format(format) {}

  void read() {
    readPositive();
    bool hasNegative = take(";") && !rest.empty();
    if (hasNegative)
      readNegative();
    if (!hasNegative || format.negative == format.positive)
      format.negative = {format.symbols.minus + format.positive.prefix, format.positive.suffix};
    if (hasCurrency)
      format.symbols.decimal = format.symbols.monetaryDecimal;
  }

private:
  [[noreturn]] void refuse(std::string_view reason) const { fail("the number mask `{}` {}", mask, reason); }

  bool take(std::string_view symbol) {
    if (!rest.starts_with(symbol))
      return false;
    rest.remove_prefix(symbol.size());
    return true;
  }

  bool atNumber() const { return !rest.empty() && numberCharacters.find(rest.front()) != std::string::npos; }

  void readPositive() {
    readAffix(format.positive.prefix);
    if (rest.starts_with(';'))
      refuse("has a `;` before any digit");
    // Digit characters in the suffix count as more of the number.
    while (atNumber()) {
      readNumber();
      readAffix(format.positive.suffix);
    }
    format.multiplierExponent = std::exchange(multiplierExponent, 0);
    applyNumber();
  }

  void readNegative() {
    readAffix(format.negative.prefix);
    // Java 8 skips as many characters as the positive number had, whatever they are.
    for (size_t i = 0; i < numberLength && !rest.empty(); ++i) {
      do
        rest.remove_prefix(1);
      while (!rest.empty() && (rest.front() & 0xC0) == 0x80);
    }
    readAffix(format.negative.suffix);
    if (rest.starts_with(';'))
      refuse("has more than one `;`");
  }

  void readAffix(std::string &affix) {
    while (!rest.empty() && !atNumber() && rest.front() != ';') {
      if (take("''")) {
        affix += '\'';
      } else if (take("'")) {
        readQuoted(affix);
      } else if (take("\u00A4")) {
        affix += take("\u00A4") ? format.symbols.currencyCode : format.symbols.currency;
        hasCurrency = true;
      } else if (take("-")) {
        affix += format.symbols.minus;
      } else {
        if (rest.starts_with('%') || rest.starts_with("\u2030")) {
          if (multiplierExponent)
            refuse("has more than one percent or per-mille sign");
          multiplierExponent = rest.starts_with('%') ? 2 : 3;
        }
        moveByteTo(affix);
      }
    }
  }

  void readQuoted(std::string &affix) {
    while (!rest.empty()) {
      if (take("'") && !rest.starts_with('\''))
        return;
      moveByteTo(affix);
    }
    refuse("has a quote that never closes");
  }

  void moveByteTo(std::string &affix) {
    affix += rest.front();
    rest.remove_prefix(1);
  }

  int64_t digitCount() const { return leadingHashes + zeros + trailingHashes; }

  void readNumber() {
    size_t before = rest.size();
    while (atNumber()) {
      if (take(",")) {
        group = 0;
      } else if (take(".")) {
        if (point)
          refuse("has more than one decimal point");
        point = digitCount();
      } else {
        readDigit();
      }
    }
    if (take("E"))
      readExponent();
    numberLength += before - rest.size();
  }

  void readDigit() {
    if (take("0")) {
      if (trailingHashes)
        refuse("has a `0` after a `#` that follows a `0`");
      ++zeros;
    } else if (take("#")) {
      ++(zeros ? trailingHashes : leadingHashes);
    }
    if (group && !point)
      ++*group;
  }

  void readExponent() {
    if (format.minExponentDigits)
      refuse("has more than one exponent");
    while (take("0"))
      ++format.minExponentDigits;
    if (leadingHashes + zeros == 0 || format.minExponentDigits == 0)
      refuse("needs a digit before its `E` and a `0` after it");
  }

  void applyNumber() {
    // With a point but no zero, the hash beside the point acts as one.
    if (zeros == 0 && leadingHashes > 0 && point) {
      int64_t position = std::max<int64_t>(*point, 1);
      trailingHashes = leadingHashes - position;
      leadingHashes = position - 1;
      zeros = 1;
    }
    int64_t integerDigits = point.value_or(digitCount());
    if (integerDigits < leadingHashes || integerDigits > leadingHashes + zeros)
      refuse("has a `#` between a `0` and the decimal point");
    if (group == 0)
      refuse("has a `,` with no digit after it");
    format.minIntegerDigits = integerDigits - leadingHashes;
    format.maxIntegerDigits = integerDigits;
    format.minFractionDigits = leadingHashes + zeros - integerDigits;
    format.maxFractionDigits = digitCount() - integerDigits;
    format.groupingSize = group.value_or(0);
    format.alwaysShowsDecimal = point == 0 || point == digitCount();
  }

  std::string_view mask;
  std::string_view rest;
  DecimalFormat &format;
  int64_t leadingHashes = 0;
  int64_t zeros = 0;
  int64_t trailingHashes = 0;
  /// The digits before the decimal point, and those since the last comma.
  std::optional<int64_t> point;
  std::optional<int64_t> group;
  size_t numberLength = 0;
  int multiplierExponent = 0;
  bool hasCurrency = false;
};

} // namespace

NumberSymbols::NumberSymbols(const Locale &locale)
    : decimal(locale.decimalSymbol), monetaryDecimal(locale.decimalSymbol), grouping(locale.groupingSymbol),
      minus(locale.minusSign), currency(locale.currencySymbol), currencyCode(locale.currencyCode) {}

DecimalFormat::DecimalFormat(std::string_view mask, NumberSymbols symbols) : symbols(std::move(symbols)) {
  MaskReader(mask, *this).read();
}

bool DecimalFormat::isBare() const {
  return positive == Affixes{} && negative == Affixes{"-"} && multiplierExponent == 0;
}

} // namespace ktrc
