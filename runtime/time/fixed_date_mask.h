// The fast path of DateFormat, for masks such as `yyyy-MM-dd HH:mm:ss.SSS` that give each digit a fixed
// place.
//
// Byte shuffles move digits between the text and eight 16-bit lanes: century, year of the century, month,
// day, hour, minute, second and hundredths. The last digit of the milliseconds has no lane and is moved by
// itself. Whatever is unusual (another width, a field out of range, a Julian year) is declined, for the
// general code.
#pragma once

#include "runtime/time/civil.h"

#include <smmintrin.h>
#include <string_view>

namespace ktrc {

class FixedDateMask {
public:
  static constexpr uint32_t maxWidth = 32;
  /// The bytes that `format` may touch.
  static constexpr uint32_t room = maxWidth + 1;

  FixedDateMask();
  /// The mask's pieces are added in order.
  void addField(char letter, uint32_t count);
  void addLiteral(std::string_view text);

  /// Gives the wall time. The text may be read `maxWidth` bytes from its start.
  bool parse(std::string_view text, int64_t &wall) const {
    if (text.size() != parseWidth)
      return false;
    __m128i excess = _mm_setzero_si128();
    __m128i digits = gather(text.data(), halves[0], excess);
    if (width > 16)
      digits = _mm_or_si128(digits, gather(text.data() + 16, halves[1], excess));
    __m128i lanes = _mm_add_epi16(_mm_maddubs_epi16(digits, _mm_set1_epi16(0x010A)), load(absentLanes));
    excess =
        _mm_or_si128(excess, _mm_subs_epu16(_mm_sub_epi16(lanes, _mm_setr_epi16(16, 0, 1, 1, 0, 0, 0, 0)),
                                            _mm_setr_epi16(83, 99, 11, 30, 23, 59, 59, 99)));
    if (!_mm_testz_si128(excess, excess))
      return false;

    auto date = static_cast<uint64_t>(_mm_cvtsi128_si64(lanes));
    uint32_t year = 100 * (date & 0xFF) + (date >> 16 & 0xFF), month = date >> 32 & 0xFF, day = date >> 48;
    constexpr uint8_t commonMonthDays[] = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (day > commonMonthDays[month] && (day != 29 || !isLeapYear(year))) [[unlikely]]
      return false;
    wall = gregorianDays(year, month, day) * millisPerDay;
    if (hasTime) {
      __m128i sums = _mm_madd_epi16(lanes, _mm_setr_epi16(0, 0, 0, 0, 60, 1, 1000, 10));
      wall += _mm_extract_epi32(sums, 2) * millisPerMinute + _mm_extract_epi32(sums, 3);
      if (lastDigitAt < maxWidth)
        wall += text[lastDigitAt] - '0';
    }
    return true;
  }

  /// Writes a wall time and gives its end, or null.
  char *format(char *out, int64_t wall) const {
    constexpr int64_t firstDay = gregorianDays(1600, 1, 1);
    auto elapsed = static_cast<uint64_t>(wall - firstDay * millisPerDay);
    if (elapsed >= formatSpan)
      return nullptr;
    CivilDate date =
        gregorianDate(static_cast<uint32_t>(elapsed / millisPerDay + firstDay + daysBeforeEpoch));
    auto year = static_cast<uint32_t>(date.year);
    __m128i lanes = _mm_cvtsi64_si128(pack(year / 100, year % 100, date.month, date.day));
    uint32_t millis = 0;
    if (hasTime) {
      millis = static_cast<uint32_t>(elapsed % millisPerDay);
      uint32_t seconds = millis / 1000, minutes = seconds / 60;
      lanes = _mm_insert_epi64(lanes, pack(minutes / 60, minutes % 60, seconds % 60, millis % 1000 / 10), 1);
    }
    // With t tens, (n << 8) - 2559 t has the tens in its low byte and the units in its high one.
    __m128i tens = _mm_mulhi_epu16(lanes, _mm_set1_epi16(6554));
    __m128i digits = _mm_sub_epi16(_mm_slli_epi16(lanes, 8), _mm_mullo_epi16(tens, _mm_set1_epi16(2559)));
    scatter(out, halves[0], digits);
    if (width > 16)
      scatter(out + 16, halves[1], digits);
    if (hasTime)
      out[lastDigitAt] = static_cast<char>('0' + millis % 10);
    return out + width;
  }

private:
  /// Describes 16 bytes of the text.
  struct Half {
    /// Each byte's lowest value, which is a literal or '0', and how far above that it may be.
    alignas(16) uint8_t lowest[16];
    uint8_t range[16];
    /// Shuffles from the text to the lanes' digits, and back.
    uint8_t toDigits[16];
    uint8_t toText[16];
  };

  static __m128i load(const void *bytes) { return _mm_loadu_si128(static_cast<const __m128i *>(bytes)); }

  static int64_t pack(int64_t a, int64_t b, int64_t c, int64_t d) { return a | b << 16 | c << 32 | d << 48; }

  static __m128i gather(const char *text, const Half &half, __m128i &excess) {
    __m128i values = _mm_sub_epi8(load(text), load(half.lowest));
    excess = _mm_or_si128(excess, _mm_subs_epu8(values, load(half.range)));
    return _mm_shuffle_epi8(values, load(half.toDigits));
  }

  static void scatter(char *out, const Half &half, __m128i digits) {
    _mm_storeu_si128(reinterpret_cast<__m128i *>(out),
                     _mm_add_epi8(_mm_shuffle_epi8(digits, load(half.toText)), load(half.lowest)));
  }

  bool addByte(uint8_t lowest, uint8_t range);
  void decline();

  static constexpr uint64_t never = UINT64_MAX;

  Half halves[2];
  /// 1970-01-01, in the lanes that the mask lacks.
  uint16_t absentLanes[8] = {19, 70, 1, 1};
  /// The size of text to parse, and the milliseconds from 1600 on to format. These switch the path off.
  uint64_t parseWidth = never;
  uint64_t formatSpan = (gregorianDays(10000, 1, 1) - gregorianDays(1600, 1, 1)) * millisPerDay;
  uint32_t width = 0;
  uint32_t lastDigitAt = maxWidth;
  uint32_t usedLanes = 0;
  bool hasTime = false;
};

} // namespace ktrc
