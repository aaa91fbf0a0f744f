// The rarer parts of keys, and their reading for messages.
#include "runtime/relational/key.h"

#include "runtime/base/builtin.h"
#include "runtime/text/units.h"

#include <ctime>
#include <fmt/core.h>

namespace ktrc {

/// Surrogates are written one by one, which puts them in Java's order. Zero ends the text, so it is escaped.
char *encodeUnusualKeyText(char *to, Str text) noexcept {
  for (UnitReader units(text); !units.atEnd();) {
    char16_t unit = units.next();
    if (unit < 2)
      *to++ = 1;
    to = encodeCodePoint(to, unit < 2 ? unit + 1 : unit);
  }
  return to;
}

/// Kettle orders Binaries by length, and then by signed bytes.
static Bytes binaryField(Context &context, Bytes value) noexcept {
  char *start = context.arena.allocate(1 + largestKeyInteger + value.view.size());
  *start = BinaryTag;
  char *end = encodeKeyInteger(start + 1, std::ssize(value.view));
  for (char byte : value.view)
    *end++ = static_cast<char>(byte ^ 0x80);
  return {{start, end}};
}
KTRC_BUILTIN(key_of_binary, binaryField, Pure);

namespace {

class KeyReader {
public:
  explicit KeyReader(Str key) : rest(key) {}

  std::string describe() {
    std::string text;
    for (bool isFirst = true; !rest.empty(); isFirst = false) {
      inversion = rest.front() < 0 ? 0xFF : 0;
      text += (isFirst ? "" : ", ") + field(next());
    }
    return text;
  }

private:
  uint8_t next() {
    auto byte = static_cast<uint8_t>(rest.front() ^ inversion);
    rest.remove_prefix(1);
    return byte;
  }

  uint64_t bytes(int count, uint64_t value = 0) {
    while (count-- > 0)
      value = value << 8 | next();
    return value;
  }

  int64_t integer(uint8_t tag) {
    return static_cast<int64_t>(tag > IntegerTag ? bytes(tag - IntegerTag)
                                                 : bytes(IntegerTag - 1 - tag, UINT64_MAX));
  }

  std::string string() {
    std::string text;
    for (uint8_t byte = next(); byte != 0; byte = next())
      text += static_cast<char>(byte == 1 ? next() - 1 : byte);
    Arena arena;
    return std::string(fromUtf16(arena, toUtf16(arena, arena.copy(text))));
  }

  std::string instant() {
    int64_t millis = integer(next()), fraction = (millis % 1000 + 1000) % 1000;
    integer(next());
    time_t seconds = (millis - fraction) / 1000;
    std::tm parts = {};
    gmtime_r(&seconds, &parts);
    return fmt::format("{}-{:02}-{:02} {:02}:{:02}:{:02}.{:03} UTC", parts.tm_year + 1900, parts.tm_mon + 1,
                       parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec, fraction);
  }

  std::string big(bool isNegative) {
    inversion ^= isNegative ? 0xFF : 0;
    int64_t point = integer(next());
    std::string digits = string();
    if (point > 0 && point < 40)
      digits =
          point < std::ssize(digits) ? digits.insert(point, ".") : digits.append(point - digits.size(), '0');
    else
      digits = fmt::format("0.{}E{}", digits, point);
    return (isNegative ? "-" : "") + digits;
  }

  std::string field(uint8_t tag) {
    switch (tag) {
    case NullTag:
      return "null";
    case NumberTag:
      return fmt::format("{}", numberOfRank(bytes(8)));
    case StringTag:
      return string();
    case BigTag:
      return "0";
    case BigTag - 1:
    case BigTag + 1:
      return big(tag < BigTag);
    case InstantTag:
      return instant();
    case BinaryTag: {
      int64_t size = integer(next());
      rest.remove_prefix(size);
      return fmt::format("{} bytes", size);
    }
    default:
      return std::to_string(integer(tag));
    }
  }

  Str rest;
  uint8_t inversion = 0;
};

} // namespace

std::string describeKey(Str key) { return KeyReader(key).describe(); }

} // namespace ktrc
