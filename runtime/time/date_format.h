// java.text.SimpleDateFormat, and Java's and Kettle's texts of dates and timestamps.
#pragma once

#include "runtime/base/value.h"
#include "runtime/locale/locale.h"
#include "runtime/time/fixed_date_mask.h"
#include "runtime/time/time_zone.h"

namespace ktrc {

/// Immutable once made, so threads may share it.
class DateFormat {
public:
  /// Throws an Error with Java's reason if the mask is bad.
  DateFormat(std::string_view mask, const Locale &locale, const TimeZone &zone, bool lenient);

  /// Why Java would refuse the mask, or nothing.
  static std::string checkMask(std::string_view mask);

  /// Reads milliseconds from the front of the text; as in Java, the rest is ignored. Relies on `overread`.
  std::optional<int64_t> parse(Str text) const noexcept {
    if (std::optional<int64_t> millis = parseFixed(text)) [[likely]]
      return millis;
    size_t position;
    return parsePrefix(text, position);
  }
  /// The fast path of `parse`, which declines whatever is unusual.
  std::optional<int64_t> parseFixed(Str text) const noexcept {
    int64_t wall;
    if (fixed.parse(text, wall) && !timeZone->skips(wall)) [[likely]]
      return timeZone->fromWall(wall);
    return std::nullopt;
  }
  /// The same for any text. `position` is set to the bytes read, or on failure to the place of the fault.
  std::optional<int64_t> parsePrefix(Str text, size_t &position) const noexcept;

  /// The room that `format` and `formatTimestamp` need.
  size_t maxSize() const { return room; }
  /// Writes the date, and gives its end.
  char *format(char *out, int64_t millis) const noexcept {
    if (char *end = fixed.format(out, timeZone->toWall(millis))) [[likely]]
      return end;
    return formatPieces(out, millis, std::nullopt);
  }
  std::string toString(int64_t millis) const;

  /// As Kettle's SimpleTimestampFormat: more than three `S` stand for that many digits of the fraction.
  std::optional<Timestamp> parseTimestamp(Str text) const noexcept;
  char *formatTimestamp(char *out, Timestamp value) const noexcept;

  const std::string &mask() const { return pattern; }
  const TimeZone &zone() const { return *timeZone; }

private:
  friend class DateParser;
  friend class DatePrinter;

  /// A run of one pattern letter, or literal text if `letter` is zero.
  struct Piece {
    char letter;
    uint32_t count;
    std::string text;
  };

  static std::vector<Piece> split(std::string_view mask);
  char *formatPieces(char *out, int64_t millis, std::optional<uint32_t> nanos) const noexcept;

  FixedDateMask fixed;
  const TimeZone *timeZone;
  const Locale *locale;
  size_t room = FixedDateMask::room;
  bool lenient;
  /// A month with nothing else is named in its nominative form.
  bool monthStandsAlone = false;
  bool hasFineFraction = false;
  /// Two-digit years fall in the century that starts here, 80 years ago.
  int64_t centuryStart = 0;
  std::string pattern;
  std::vector<Piece> pieces;
};

/// Date.toString in the default zone: `Thu Feb 29 13:05:00 CET 2024`.
std::string javaDateText(int64_t millis);
/// Timestamp.toString in the default zone: `2024-02-29 13:05:00.0`.
std::string javaTimestampText(Timestamp value);
/// Timestamp.valueOf in the default zone: `yyyy-[m]m-[d]d hh:mm:ss[.f...]`.
std::optional<Timestamp> parseJavaTimestamp(Str text) noexcept;

} // namespace ktrc
