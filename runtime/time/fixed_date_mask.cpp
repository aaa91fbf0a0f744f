// Works out the shuffles and templates of a mask, once.
#include "runtime/time/fixed_date_mask.h"

#include "runtime/base/ascii.h"

#include <cstring>

namespace ktrc {

/// In a shuffle, this index gives zero.
static constexpr uint8_t nothing = 0x80;

FixedDateMask::FixedDateMask() {
  for (Half &half : halves) {
    std::memset(half.lowest, 0, sizeof half.lowest);
    std::memset(half.range, 0xFF, sizeof half.range);
    std::memset(half.toDigits, nothing, sizeof half.toDigits);
    std::memset(half.toText, nothing, sizeof half.toText);
  }
}

void FixedDateMask::decline() {
  parseWidth = never;
  formatSpan = 0;
}

bool FixedDateMask::addByte(uint8_t lowest, uint8_t range) {
  if (width == maxWidth) {
    decline();
    return false;
  }
  halves[width / 16].lowest[width % 16] = lowest;
  halves[width / 16].range[width % 16] = range;
  if ((width == 0 && formatSpan != 0) || parseWidth == width)
    parseWidth = width + 1;
  ++width;
  return true;
}

void FixedDateMask::addLiteral(std::string_view text) {
  for (char byte : text) {
    addByte(byte, 0);
    // Java would read these as more of the number before them.
    if (isAsciiDigit(byte) || byte == 'E')
      parseWidth = never;
  }
}

void FixedDateMask::addField(char letter, uint32_t count) {
  // The letter of each lane but the century's.
  size_t lane = std::string_view(" yMdHmsS").find(letter);
  bool isFullYear = letter == 'y' && count == 4, isFraction = letter == 'S';
  if (lane == std::string_view::npos || (count != (isFraction ? 3 : 2) && !isFullYear) ||
      usedLanes >> lane & 1)
    return decline();
  usedLanes |= 1U << lane;
  hasTime |= lane >= 4;

  for (size_t digit = isFullYear ? 0 : 2 * lane; digit < 2 * lane + 2; ++digit) {
    uint32_t at = width;
    if (!addByte('0', 9))
      return;
    halves[at / 16].toDigits[digit] = at % 16;
    halves[at / 16].toText[at % 16] = digit;
    absentLanes[digit / 2] = 0;
  }
  if (isFraction && addByte('0', 9))
    lastDigitAt = width - 1;
  // The century of a two-digit year depends on today's date.
  if (letter == 'y' && !isFullYear)
    parseWidth = never;
}

} // namespace ktrc
