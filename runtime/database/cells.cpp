#include "runtime/database/cells.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/database/dialect.h"
#include "runtime/number/big_number.h"
#include "runtime/number/java_number.h"
#include "runtime/time/time_zone.h"

#include <charconv>

namespace ktrc::db {
namespace {

constexpr int64_t nanosPerMilli = 1'000'000;
/// What PostgreSQL's JDBC driver gives for `infinity` and `-infinity`.
constexpr int64_t endOfTime = 9223372036825200000, startOfTime = -9223372036832400000;

[[noreturn]] void refuse(std::string_view text, Type type) {
  fail("the database gave '{}', which is no {}", text.substr(0, 100), typeName(type));
}

/// Reads `2024-02-29 13:14:15.123456+05:30 BC`, of which the date or the time is enough.
class TimeReader {
public:
  explicit TimeReader(std::string_view text) : text(text), rest(text) {}

  Value read() {
    if (text.ends_with("infinity"))
      return Value::ofInteger(text.front() == '-' ? startOfTime : endOfTime);
    int64_t days = 0, nanos = 0, millis = 0;
    size_t firstSign = text.find_first_not_of("0123456789");
    if (firstSign == text.npos || text[firstSign] != ':') {
      int32_t year = number(), month = take('-') ? number() : 1, day = take('-') ? number() : 1;
      // MySQL's "zero date".
      if (month == 0 || day == 0)
        refuse(text, Type::Date);
      if (rest.ends_with(" BC")) {
        year = 1 - year;
        rest.remove_suffix(3);
      }
      days = year > 1582 && month <= 12 ? gregorianDays(year, month, day) : daysOf({year, month, day});
      take(' ') || take('T');
    }
    if (!rest.empty())
      millis = clock();
    if (take('.'))
      for (int64_t unit = 100'000'000; !rest.empty() && isAsciiDigit(rest.front());
           unit /= 10, rest.remove_prefix(1))
        nanos += (rest.front() - '0') * unit;
    millis = toInstant(days * millisPerDay + millis + nanos / nanosPerMilli);
    if (!rest.empty())
      refuse(text, Type::Date);
    return {{millis}, static_cast<uint32_t>(nanos % nanosPerMilli), 0};
  }

private:
  bool take(char sign) {
    bool found = rest.starts_with(sign);
    rest.remove_prefix(found);
    return found;
  }

  int32_t number() {
    int32_t value = 0;
    size_t size = 0;
    for (; size < rest.size() && size < 6 && isAsciiDigit(rest[size]); ++size)
      value = value * 10 + (rest[size] - '0');
    if (size == 0)
      refuse(text, Type::Date);
    rest.remove_prefix(size);
    return value;
  }

  int64_t clock() {
    int64_t millis = number() * millisPerHour;
    millis += take(':') ? number() * millisPerMinute : 0;
    return millis + (take(':') ? number() * millisPerSecond : 0);
  }

  int64_t toInstant(int64_t wall) {
    take(' ');
    if (take('+'))
      return wall - clock();
    if (take('-'))
      return wall + clock();
    return take('Z') ? wall : TimeZone::byDefault().fromWall(wall);
  }

  std::string_view text, rest;
};

template <class T>
std::optional<T> parseWhole(std::string_view text) {
  T value;
  auto [end, problem] = std::from_chars(text.begin(), text.end(), value);
  return problem == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

BigNumber parseDecimal(Arena &arena, std::string_view text, Type type) {
  std::optional<BigNumber> number = big::parse(arena, arena.copy(trimAscii(text)));
  if (!number)
    refuse(text, type);
  return *number;
}

char *writePair(char *to, char before, int64_t number) {
  to[0] = before;
  to[1] = static_cast<char>('0' + number / 10);
  to[2] = static_cast<char>('0' + number % 10);
  return to + 3;
}

char *writeClock(char *to, char before, int64_t millis) {
  to = writePair(to, before, millis / millisPerHour);
  to = writePair(to, ':', millis / millisPerMinute % 60);
  return writePair(to, ':', millis / millisPerSecond % 60);
}

char *writePadded(char *to, int64_t number, int width) {
  for (int64_t limit = 10; width > 1; --width, limit *= 10)
    if (number < limit)
      *to++ = '0';
  return std::to_chars(to, to + 20, number).ptr;
}

} // namespace

Value parseCell(Arena &arena, std::string_view text, Type type) {
  switch (type) {
  case Type::Boolean:
    if (text.size() == 1 && (text[0] == 't' || text[0] == 'f'))
      return Value::ofInteger(text[0] == 't');
    if (std::optional<int64_t> whole = parseWhole<int64_t>(text))
      return Value::ofInteger(*whole != 0);
    return Value::ofInteger(listsWord("true y yes", text));
  case Type::Integer: {
    if (std::optional<int64_t> whole = parseWhole<int64_t>(text))
      return Value::ofInteger(*whole);
    BigNumber decimal = parseDecimal(arena, text, type);
    if (std::fabs(big::toDouble(arena, decimal)) >= 0x1p63)
      refuse(text, type);
    return Value::ofInteger(big::toInteger(arena, decimal));
  }
  case Type::Number:
    if (std::optional<double> number = parseWhole<double>(text))
      return Value::ofNumber(*number);
    return Value::ofNumber(big::toDouble(arena, parseDecimal(arena, text, type)));
  case Type::BigNumber:
    return Value::ofText(parseDecimal(arena, text, type).encoded);
  case Type::Date:
    return Value::ofInteger(TimeReader(text).read().integer);
  case Type::Timestamp:
    return TimeReader(text).read();
  default:
    return Value::ofText(arena.copy(text));
  }
}

Value cellOfNumber(Arena &arena, double number, Type type) {
  return type == Type::Number ? Value::ofNumber(number)
                              : parseCell(arena, javaNumberText(arena, number), type);
}

char *writeTime(char *to, Value value, TimeStyle style) {
  if (value.integer >= endOfTime || value.integer <= startOfTime) {
    std::string_view word = value.integer < 0 ? "-infinity" : "infinity";
    return to + word.copy(to, word.size());
  }
  int64_t unit = 1;
  for (int digits = style.digits; digits < 9; ++digits)
    unit *= 10;
  int64_t nanos = floorModulo(value.integer, millisPerSecond) * nanosPerMilli + value.size;
  nanos = nanos == 0 ? 0 : (nanos + unit / 2) / unit * unit;
  int64_t millis = floorDivide(value.integer, millisPerSecond) * millisPerSecond + nanos / nanosPerMilli;
  nanos %= millisPerSecond * nanosPerMilli;

  int64_t offset = TimeZone::byDefault().offsetAt(millis), wall = millis + offset;
  CivilDate date = dateOf(floorDivide(wall, millisPerDay));
  to = writePadded(to, date.year > 0 ? date.year : 1 - date.year, 4);
  to = writePair(writePair(to, '-', date.month), '-', date.day);
  to = writeClock(to, ' ', floorModulo(wall, millisPerDay));
  if (nanos != 0) {
    *to++ = '.';
    for (to = writePadded(to, nanos, 9); to[-1] == '0';)
      --to;
  }
  if (style.withOffset)
    to = writeClock(to, offset < 0 ? '-' : '+', std::abs(offset)) - (offset % millisPerHour == 0 ? 6 : 0);
  return date.year > 0 ? to : to + std::string_view(" BC").copy(to, 3);
}

Str formatCell(Arena &arena, Value value, Type type, TimeStyle style) {
  if (type == Type::BigNumber)
    return big::toPlainString(arena, {value.text()});
  if (holdsBytes(type))
    return value.text();
  if (type == Type::Number && !std::isfinite(value.number))
    return javaNumberText(arena, value.number);
  char *start = arena.allocate(longestScalar), *limit = start + longestScalar;
  char *end = type == Type::Number ? std::to_chars(start, limit, value.number).ptr
              : type == Type::Date || type == Type::Timestamp
                  ? writeTime(start, value, style)
                  : std::to_chars(start, limit, value.integer).ptr;
  arena.shrink(start, longestScalar, end - start);
  return {start, end};
}

} // namespace ktrc::db
