// Parses dates as SimpleDateFormat does: each piece of the mask sets a field, and a Calendar makes sense of
// them.
#include "runtime/base/ascii.h"
#include "runtime/time/calendar.h"
#include "runtime/time/date_format.h"

#include <algorithm>

namespace ktrc {

/// Folds the case of the code point at `at`, as far as the scripts of month and day names need, and steps
/// past it.
static uint32_t takeFolded(std::string_view text, size_t &at) {
  auto lead = static_cast<uint8_t>(text[at++]);
  if (lead >> 5 != 6 || at == text.size())
    return static_cast<uint8_t>(asciiLower(static_cast<char>(lead)));
  uint32_t c = (lead & 31U) << 6 | (text[at++] & 63U);
  if (c == U'İ' || c == U'ı')
    return 'i';
  if ((c >= U'À' && c <= U'Þ') || (c >= U'Α' && c <= U'Ϋ') || (c >= U'А' && c <= U'Я'))
    return c + 32;
  if (c >= U'Ѐ' && c <= U'Џ')
    return c + 80;
  if ((c >= U'Ĺ' && c <= U'ň') || (c >= U'Ź' && c <= U'ž'))
    return c + (c & 1);
  if (c >= U'Ā' && c <= U'ŷ')
    return c | 1;
  constexpr std::u32string_view greekCapitals = U"ΆΈΉΊΌΎΏς", greekSmalls = U"άέήίόύώσ";
  size_t greek = greekCapitals.find(c);
  return greek == std::u32string_view::npos ? c : greekSmalls[greek];
}

/// The bytes that the name takes at the start of the text, in any case, or zero.
static size_t matchName(std::string_view text, std::string_view name) {
  // Most names differ in their first letter.
  if (text.empty() || ((text[0] | name[0]) >= 0 && asciiLower(text[0]) != asciiLower(name[0])))
    return 0;
  size_t inText = 0;
  for (size_t inName = 0; inName < name.size();)
    if (inText == text.size() || takeFolded(text, inText) != takeFolded(name, inName))
      return 0;
  return inText;
}

class DateParser {
public:
  DateParser(const DateFormat &format, Str text, bool readsNanos)
      : rest(text), format(format), locale(*format.locale), calendar(format.zone(), locale),
        readsNanos(readsNanos) {
    calendar.lenient = format.lenient;
    values[Calendar::DayOfMonth] = values[Calendar::WeekOfYear] = 1;
    values[Calendar::DayOfWeek] = locale.firstDayOfWeek;
  }

  std::optional<int64_t> parse() {
    const std::vector<DateFormat::Piece> &pieces = format.pieces;
    for (size_t i = 0; i < pieces.size(); ++i) {
      bool abuts = i + 1 < pieces.size() && pieces[i + 1].letter;
      if (!(pieces[i].letter ? field(pieces[i].letter, pieces[i].count, abuts) : take(pieces[i].text)))
        return std::nullopt;
    }
    std::optional<int64_t> millis = resolve(0);
    return millis && yearIsAmbiguous && *millis < format.centuryStart ? resolve(100) : millis;
  }

  Str rest;
  /// The fraction of the second, if the mask has more than three `S` and `readsNanos` is set.
  uint32_t nanos = 0;

private:
  /// Resolves the usual case, a valid Gregorian date and time of day, without a calendar.
  std::optional<int64_t> resolvePlain(int32_t addedYears) const {
    constexpr uint32_t plainFields = 1 << Calendar::Month | 1 << Calendar::DayOfMonth |
                                     1 << Calendar::HourOfDay | 1 << Calendar::Minute |
                                     1 << Calendar::Second | 1 << Calendar::Millisecond;
    int32_t fullYear = year ? *year + addedYears : 1970;
    int32_t month = values[Calendar::Month] + 1, day = values[Calendar::DayOfMonth];
    if ((seenFields & ~plainFields) || weekYear || &calendar.zone() != &format.zone() || fullYear < 1600 ||
        fullYear > 9999 || month < 1 || month > 12 || day < 1 || day > daysInMonth(fullYear, month))
      return std::nullopt;
    int64_t wall = gregorianDays(fullYear, month, day);
    for (auto [field, limit] : {std::pair(Calendar::HourOfDay, 24),
                                {Calendar::Minute, 60},
                                {Calendar::Second, 60},
                                {Calendar::Millisecond, 1000}}) {
      if (values[field] < 0 || values[field] >= limit)
        return std::nullopt;
      wall = wall * limit + values[field];
    }
    return format.zone().skips(wall) ? std::nullopt : std::optional(format.zone().fromWall(wall));
  }

  std::optional<int64_t> resolve(int32_t addedYears) const {
    if (std::optional<int64_t> millis = resolvePlain(addedYears))
      return millis;
    Calendar result = calendar;
    if (year)
      result.set(Calendar::Year, *year + addedYears);
    if (weekYear) {
      int32_t number = values[Calendar::WeekOfYear], day = values[Calendar::DayOfWeek];
      if (format.lenient && (day < 1 || day > 7)) {
        number += static_cast<int32_t>(floorDivide(day - 1, 7));
        day = static_cast<int32_t>(floorModulo(day, 7)) + 1;
      }
      if (!result.setWeekDate(*weekYear + addedYears, number, day))
        return std::nullopt;
    }
    return result.tryMillis();
  }

  bool take(std::string_view expected) {
    if (!rest.starts_with(expected))
      return false;
    rest.remove_prefix(expected.size());
    return true;
  }

  bool set(Calendar::Field field, int32_t value) {
    values[field] = value;
    seenFields |= 1U << field;
    calendar.set(field, value);
    return true;
  }

  /// A number that abuts the next field has as many characters as its letters, blanks before it included.
  bool field(char letter, uint32_t count, bool abuts) {
    if (letter == 'S' && count > 3 && readsNanos)
      return fraction(count);
    if (letter == 'G')
      return name(Calendar::Era, 0, {locale.eras});
    if (letter == 'E')
      return name(Calendar::DayOfWeek, 1, {locale.weekdays}) ||
             name(Calendar::DayOfWeek, 1, {locale.shortWeekdays});
    if (letter == 'a')
      return name(Calendar::AmPm, 0, {locale.amPm});
    if ((letter == 'M' || letter == 'L') && count > 2)
      return name(Calendar::Month, 0, {locale.months, locale.shortMonths, locale.standaloneMonths});

    size_t available = rest.size();
    while (take(" ") || take("\t")) {
    }
    if (asciiLower(letter) == 'z')
      return zone();
    if (letter == 'X')
      return take("Z") ? setOffset(0) : offset(count > 1, count == 3, false);

    size_t blanks = available - rest.size();
    if (abuts && (available < count || blanks > count))
      return false;
    Str start = rest;
    std::optional<int32_t> value = number(abuts ? count - blanks : rest.size());
    bool isShortYear = count <= 2 && start.size() - rest.size() == 2 && isAsciiDigit(start[0]);
    return value && numericField(letter, *value, isShortYear);
  }

  bool numericField(char letter, int32_t value, bool isShortYear) {
    switch (letter) {
    case 'y':
      year = isShortYear ? fullYear(value) : value;
      weekYear.reset();
      return true;
    case 'Y':
      weekYear = isShortYear ? fullYear(value) : value;
      return true;
    case 'M':
    case 'L':
      return set(Calendar::Month, value - 1);
    case 'k':
      return (format.lenient || (value >= 1 && value <= 24)) &&
             set(Calendar::HourOfDay, value == 24 ? 0 : value);
    case 'h':
      return (format.lenient || (value >= 1 && value <= 12)) && set(Calendar::Hour, value == 12 ? 0 : value);
    case 'u':
      return set(Calendar::DayOfWeek, value >= 1 && value <= 7 ? value % 7 + 1 : value);
    default:
      // Each letter stands at the number of its field.
      return set(static_cast<Calendar::Field>(std::string_view("   wWdD F KHmsS").find(letter)), value);
    }
  }

  int32_t fullYear(int32_t twoDigits) {
    int32_t first = dateAt(format.centuryStart, format.zone()).year;
    yearIsAmbiguous = twoDigits == first % 100;
    return first + static_cast<int32_t>(floorModulo(twoDigits - first, 100));
  }

  /// Reads as NumberFormat does, a sign and an exponent included, and narrows as a cast to `int` would.
  std::optional<int32_t> number(size_t limit) {
    Str text = rest.substr(0, limit);
    size_t at = 0;
    auto signedDigits = [&](size_t from, double &size) -> std::optional<int64_t> {
      bool negative = from < text.size() && text[from] == '-';
      size_t end = from + negative;
      int64_t value = 0;
      for (; end < text.size() && isAsciiDigit(text[end]); ++end) {
        value = value * 10 + (text[end] - '0');
        size = size * 10 + (text[end] - '0');
      }
      if (end == from + negative)
        return std::nullopt;
      at = end;
      return negative ? -value : value;
    };
    double size = 0, exponentSize = 0;
    std::optional<int64_t> value = signedDigits(0, size);
    if (!value)
      return std::nullopt;
    if (at < text.size() && text[at] == 'E')
      if (std::optional<int64_t> exponent = signedDigits(at + 1, exponentSize)) {
        for (int64_t i = std::clamp<int64_t>(*exponent, -40, 40); i != 0; i += i < 0 ? 1 : -1) {
          value = i < 0 ? *value / 10 : *value * 10;
          size = i < 0 ? size / 10 : size * 10;
        }
      }
    rest.remove_prefix(at);
    if (size >= 0x1p63)
      return text[0] == '-' ? INT32_MIN : INT32_MAX;
    return static_cast<int32_t>(*value);
  }

  bool fraction(uint32_t count) {
    uint32_t digits = 0;
    for (uint32_t unit = 100'000'000; digits < count && digits < rest.size() && isAsciiDigit(rest[digits]);
         unit /= 10)
      nanos += unit * (rest[digits++] - '0');
    rest.remove_prefix(digits);
    return digits > 0;
  }

  /// Takes the longest name of any list.
  bool name(Calendar::Field field, int32_t first,
            std::initializer_list<std::span<const std::string_view>> lists) {
    size_t longest = 0, found = 0;
    for (std::span<const std::string_view> names : lists)
      for (size_t i = 0; i < names.size(); ++i)
        if (size_t size = matchName(rest, names[i]); size > longest) {
          longest = size;
          found = i;
        }
    rest.remove_prefix(longest);
    return longest > 0 && set(field, first + static_cast<int32_t>(found));
  }

  bool atSign() const { return rest.starts_with('+') || rest.starts_with('-'); }

  bool zone() {
    if (atSign())
      return offset(true, false, false);
    if (equalsIgnoringAsciiCase(rest.substr(0, 3), "GMT")) {
      rest.remove_prefix(3);
      return atSign() ? offset(true, true, true) : setOffset(0);
    }
    bool daylight = false;
    const TimeZone *named = format.zone().takeName(rest, daylight);
    if (!named)
      return false;
    calendar.setZone(*named);
    // Where the name does not tell summer from winter, the date does.
    if (named->name(false, false) == named->name(true, false) || (daylight && named->daylightSavings() == 0))
      return true;
    calendar.clear(Calendar::ZoneOffset);
    return set(Calendar::DstOffset, daylight ? named->daylightSavings() : 0);
  }

  bool twoDigits(int32_t &value, bool oneSuffices) {
    size_t count = 0;
    for (; count < 2 && count < rest.size() && isAsciiDigit(rest[count]); ++count)
      value = value * 10 + (rest[count] - '0');
    rest.remove_prefix(count);
    return count == 2 || (count == 1 && oneSuffices);
  }

  bool offset(bool hasMinutes, bool hasColon, bool hourMayBeShort) {
    bool negative = take("-");
    int32_t hours = 0, minutes = 0;
    if ((!negative && !take("+")) || !twoDigits(hours, hourMayBeShort))
      return false;
    if (hasMinutes && ((hasColon && !take(":")) || !twoDigits(minutes, false)))
      return false;
    return hours <= 23 && minutes <= 59 && setOffset((negative ? -1 : 1) * (60 * hours + minutes));
  }

  bool setOffset(int32_t minutes) {
    return set(Calendar::ZoneOffset, minutes * 60'000) && set(Calendar::DstOffset, 0);
  }

  const DateFormat &format;
  const Locale &locale;
  Calendar calendar;
  bool readsNanos;
  bool yearIsAmbiguous = false;
  /// Years wait here until the century is known.
  std::optional<int32_t> year, weekYear;
  /// What was read for each field, or else its default.
  std::array<int32_t, Calendar::FieldCount> values = {};
  uint32_t seenFields = 0;
};

std::optional<int64_t> DateFormat::parsePrefix(Str text, size_t &position) const noexcept {
  DateParser parser(*this, text, false);
  std::optional<int64_t> millis = parser.parse();
  position = text.size() - parser.rest.size();
  return position > 0 ? millis : std::nullopt;
}

std::optional<Timestamp> DateFormat::parseTimestamp(Str text) const noexcept {
  DateParser parser(*this, text, true);
  std::optional<int64_t> millis = hasFineFraction ? parser.parse() : parse(text);
  if (!millis)
    return std::nullopt;
  return Timestamp{*millis + parser.nanos / 1'000'000, parser.nanos % 1'000'000};
}

std::optional<Timestamp> parseJavaTimestamp(Str text) noexcept {
  text = trimAscii(text);
  size_t digits = 0;
  bool isValid = true;
  auto number = [&](std::string_view before, size_t fewest, size_t most) {
    isValid = isValid && text.starts_with(before);
    text.remove_prefix(std::min(before.size(), text.size()));
    int32_t value = 0;
    for (digits = 0; digits < std::min(most, text.size()) && isAsciiDigit(text[digits]); ++digits)
      value = value * 10 + (text[digits] - '0');
    isValid = isValid && digits >= fewest;
    text.remove_prefix(digits);
    return value;
  };
  CivilDate date = {number("", 4, 4), number("-", 1, 2), number("-", 1, 2)};
  int64_t clock = number(" ", 1, 9) * millisPerHour;
  clock += number(":", 1, 9) * millisPerMinute;
  clock += number(":", 1, 9) * millisPerSecond;
  uint32_t nanos = 0;
  if (!text.empty())
    for (nanos = number(".", 1, 9); digits < 9; ++digits)
      nanos *= 10;
  if (!isValid || !text.empty() || date.month < 1 || date.month > 12 || date.day < 1 || date.day > 31)
    return std::nullopt;
  int64_t millis = TimeZone::byDefault().fromWall(daysOf(date) * millisPerDay + clock);
  return Timestamp{millis + nanos / 1'000'000, nanos % 1'000'000};
}

} // namespace ktrc
