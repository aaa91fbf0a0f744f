// Reads masks, and prints dates by them. Parsing is in date_parser.cpp.
#include "runtime/time/date_format.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/time/calendar.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace ktrc {

/// More than any name of a month, day, era or zone takes, and any number.
static constexpr size_t longestName = 80;

std::vector<DateFormat::Piece> DateFormat::split(std::string_view mask) {
  std::vector<Piece> pieces;
  bool quoted = false;
  for (size_t i = 0; i < mask.size(); ++i) {
    char c = mask[i];
    if (c == '\'') {
      if (!mask.substr(i).starts_with("''")) {
        quoted = !quoted;
        continue;
      }
      ++i;
    }
    if (quoted || asciiLower(c) < 'a' || asciiLower(c) > 'z') {
      if (pieces.empty() || pieces.back().letter)
        pieces.push_back({});
      pieces.back().text += c;
      continue;
    }
    if (std::string_view("GyMdkHmsSEDFwWahKzZYuXL").find(c) == std::string_view::npos)
      fail("Illegal pattern character '{}'", c);
    size_t count = std::min(mask.find_first_not_of(c, i), mask.size()) - i;
    if (c == 'X' && count > 3)
      fail("invalid ISO 8601 format: length={}", count);
    pieces.push_back({c, static_cast<uint32_t>(count)});
    i += count - 1;
  }
  if (quoted)
    fail("Unterminated quote");
  return pieces;
}

std::string DateFormat::checkMask(std::string_view mask) {
  try {
    split(mask);
    return {};
  } catch (const Error &error) {
    return error.message;
  }
}

DateFormat::DateFormat(std::string_view mask, const Locale &locale, const TimeZone &zone, bool lenient)
    : timeZone(&zone), locale(&locale), lenient(lenient), pattern(mask), pieces(split(mask)) {
  size_t size = 0, fieldCount = 0;
  for (const Piece &piece : pieces) {
    if (!piece.letter) {
      fixed.addLiteral(piece.text);
      size += piece.text.size();
      continue;
    }
    fixed.addField(piece.letter, piece.count);
    bool isName = std::string_view("GEaz").find(piece.letter) != std::string_view::npos ||
                  ((piece.letter == 'M' || piece.letter == 'L') && piece.count > 2);
    size += isName ? longestName : std::max<size_t>(piece.count, asciiLower(piece.letter) == 'y' ? 10 : 6);
    monthStandsAlone = ++fieldCount == 1 && piece.letter == 'M';
    hasFineFraction |= piece.letter == 'S' && piece.count > 3;
    if (asciiLower(piece.letter) == 'y' && piece.count <= 2) {
      Calendar start(zone, locale, currentMillis());
      start.add(Calendar::Year, -80);
      centuryStart = start.millis();
    }
  }
  room = std::max(room, size);
}

class DatePrinter {
public:
  DatePrinter(const DateFormat &format, char *out, int64_t millis)
      : out(out), format(format), locale(*format.locale), millis(millis), wall(format.zone().toWall(millis)),
        day(floorDivide(wall, millisPerDay)), clock(floorModulo(wall, millisPerDay)), date(dateOf(day)) {}

  void print(const DateFormat::Piece &piece) {
    uint32_t count = piece.count;
    switch (piece.letter) {
    case 0:
      return text(piece.text);
    case 'G':
      return text(locale.eras[date.year > 0]);
    case 'y':
      return year(date.year > 0 ? date.year : 1 - date.year, count);
    case 'Y':
      return year(calendar().weekYear(), count);
    case 'M':
    case 'L':
      return month(count, piece.letter == 'L' || format.monthStandsAlone);
    case 'E':
      return text((count >= 4 ? locale.weekdays : locale.shortWeekdays)[weekdayOf(day) - 1]);
    case 'a':
      return text(locale.amPm[clock >= 12 * millisPerHour]);
    case 'z':
      return text(format.zone().name(format.zone().daylightAt(millis) != 0, count >= 4));
    case 'Z':
      return offset(2);
    case 'X':
      return wall == millis ? text("Z") : offset(count);
    default:
      return number(numberFor(piece.letter), count);
    }
  }

  /// The first digits of the fraction of the second.
  void fraction(uint32_t nanos, uint32_t count) {
    int64_t rest = clock % 1000 * 1'000'000 + nanos;
    for (; count > 0; --count, rest = rest % 100'000'000 * 10)
      *out++ = static_cast<char>('0' + rest / 100'000'000);
  }

  char *out;

private:
  Calendar calendar() const { return {format.zone(), locale, millis}; }

  int64_t numberFor(char letter) const {
    int64_t hour = clock / millisPerHour;
    switch (letter) {
    case 'd':
      return date.day;
    case 'H':
      return hour;
    case 'k':
      return hour ? hour : 24;
    case 'K':
      return hour % 12;
    case 'h':
      return (hour + 11) % 12 + 1;
    case 'm':
      return clock / millisPerMinute % 60;
    case 's':
      return clock / millisPerSecond % 60;
    case 'S':
      return clock % 1000;
    case 'u':
      return weekdayOf(day - 1);
    case 'D':
      return calendar().get(Calendar::DayOfYear);
    case 'F':
      return calendar().get(Calendar::DayOfWeekInMonth);
    case 'w':
      return calendar().get(Calendar::WeekOfYear);
    default:
      return calendar().get(Calendar::WeekOfMonth);
    }
  }

  void text(std::string_view text) { out = std::copy(text.begin(), text.end(), out); }

  void number(int64_t value, uint32_t minDigits) {
    if (value < 0)
      *out++ = '-';
    auto rest = static_cast<uint32_t>(std::abs(value));
    uint32_t digits = 1;
    for (uint64_t limit = 10; limit <= rest; limit *= 10)
      ++digits;
    char *start = std::exchange(out, out + std::max(digits, minDigits));
    for (char *at = out; at != start; rest /= 10)
      *--at = static_cast<char>('0' + rest % 10);
  }

  void year(int32_t value, uint32_t count) { number(count == 2 ? value % 100 : value, count); }

  void month(uint32_t count, bool standsAlone) {
    if (count <= 2)
      return number(date.month, count);
    text((count == 3    ? locale.shortMonths
          : standsAlone ? locale.standaloneMonths
                        : locale.months)[date.month - 1]);
  }

  /// `+01`, `+0100` or `+01:00`.
  void offset(uint32_t style) {
    int64_t minutes = (wall - millis) / millisPerMinute;
    text(wall < millis ? "-" : "+");
    number(std::abs(minutes) / 60, 2);
    if (style == 3)
      text(":");
    if (style > 1)
      number(std::abs(minutes) % 60, 2);
  }

  const DateFormat &format;
  const Locale &locale;
  int64_t millis, wall, day, clock;
  CivilDate date;
};

char *DateFormat::formatPieces(char *out, int64_t millis, std::optional<uint32_t> nanos) const noexcept {
  DatePrinter printer(*this, out, millis);
  for (const Piece &piece : pieces) {
    if (nanos && piece.letter == 'S' && piece.count > 3)
      printer.fraction(*nanos, piece.count);
    else
      printer.print(piece);
  }
  return printer.out;
}

char *DateFormat::formatTimestamp(char *out, Timestamp value) const noexcept {
  return hasFineFraction ? formatPieces(out, value.millis, value.nanos) : format(out, value.millis);
}

std::string DateFormat::toString(int64_t millis) const {
  std::string text(room, '\0');
  text.resize(format(text.data(), millis) - text.data());
  return text;
}

std::string javaDateText(int64_t millis) {
  static const DateFormat format("EEE MMM dd HH:mm:ss zzz y", Locale::named("en_US"), TimeZone::byDefault(),
                                 true);
  return format.toString(millis);
}

std::string javaTimestampText(Timestamp value) {
  static const DateFormat format("yyyy-MM-dd HH:mm:ss.SSSSSSSSS", Locale::named("en_US"),
                                 TimeZone::byDefault(), true);
  std::string text(format.maxSize(), '\0');
  text.resize(format.formatTimestamp(text.data(), value) - text.data());
  text.resize(std::max(text.find_last_not_of('0'), text.find('.') + 1) + 1);
  return text;
}

} // namespace ktrc
