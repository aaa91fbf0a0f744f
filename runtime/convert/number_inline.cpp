// Integers and Numbers from and to text, eight digits at a time in one 64-bit word.
//
// A word holds the digits' values, with the first digit in its lowest byte, as text lies in memory.
#include "runtime/base/builtin.h"
#include "runtime/convert/number_converter.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ktrc {

static constexpr uint64_t eachByte(uint8_t byte) { return 0x0101010101010101ULL * byte; }

namespace {

/// A text of one to eight bytes, filled up in front with zeros. A leading minus has become one of them.
struct ShortText {
  explicit ShortText(Str text) : negative(text.front() == '-') {
    std::memcpy(&word, text.data(), sizeof word);
    word = (word ^ eachByte('0') ^ (negative ? '-' ^ '0' : 0)) << (64 - 8 * text.size());
  }

  /// The top bit of each byte that is no digit.
  uint64_t otherBytes() const { return ((word + eachByte(0x80 - 10)) | word) & eachByte(0x80); }

  int64_t magnitude() const {
    uint64_t pairs = (word * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
    uint64_t quads = (pairs * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
    return static_cast<int64_t>((quads * (10000ULL << 32 | 1)) >> 32);
  }

  uint64_t word;
  bool negative;
};

} // namespace

static std::optional<int64_t> parseInteger(Context &context, const NumberReader &reader, Str text) {
  if (text.size() - 1 < reader.fastSize) [[likely]] {
    ShortText digits(text);
    if (!digits.otherBytes() && text.size() > digits.negative) [[likely]]
      return digits.negative ? -digits.magnitude() : digits.magnitude();
  }
  return reader.readInteger(context.arena, text);
}

static std::optional<double> parseNumber(Context &context, const NumberReader &reader, Str text) {
  if (text.size() - 1 < reader.fastSize) [[likely]] {
    ShortText digits(text);
    size_t fractionDigits = 0, symbols = digits.negative;
    if (uint64_t other = digits.otherBytes()) {
      // The digits before the decimal symbol move up into its place. Any other byte stays, and is found
      // below.
      int shift = std::countr_zero(other) - 7;
      uint64_t before = digits.word & ((1ULL << shift) - 1);
      digits.word = (digits.word ^ before ^ uint64_t(reader.decimalSymbol ^ '0') << shift);
      symbols += digits.word >> shift & 0xFF ? 8 : 1;
      digits.word |= before << 8;
      fractionDigits = 7 - shift / 8;
    }
    if (!digits.otherBytes() && text.size() > symbols) [[likely]] {
      // Both operands are exact, so the quotient is correctly rounded.
      double magnitude = static_cast<double>(digits.magnitude()) / powersOfTen[fractionDigits];
      return std::bit_cast<double>(std::bit_cast<uint64_t>(magnitude) | uint64_t{digits.negative} << 63);
    }
  }
  return reader.readNumber(context.arena, text);
}
KTRC_BUILTIN(convert_parse_integer, parseInteger, PerRun);
KTRC_BUILTIN(convert_parse_number, parseNumber, PerRun);

/// Takes a value below 10^8.
static uint64_t eightDigits(uint32_t value) {
  uint64_t quads = value / 10000 | uint64_t{value % 10000} << 32;
  uint64_t hundreds = (quads * 10486) >> 20 & 0x0000007F0000007F;
  uint64_t pairs = (quads << 16) - hundreds * ((100 << 16) - 1);
  uint64_t tens = (pairs * 103) >> 10 & 0x000F000F000F000F;
  return (pairs << 8) - tens * ((10 << 8) - 1);
}

/// Writes eight bytes, of which the first are the word's digits from `first` on.
static void storeDigits(char *out, uint64_t word, uint32_t first) {
  word = (word | eachByte('0')) >> (8 * first & 63);
  std::memcpy(out, &word, sizeof word);
}

/// A sign, seven digits and a decimal symbol, and then one more word.
static constexpr size_t fastRoom = 18;

[[gnu::always_inline]] static TextBuilder print(Arena &arena, TextBuilder out, const NumberWriter &writer,
                                                int64_t value) {
  bool negative = value < 0;
  uint64_t magnitude = negative ? -static_cast<uint64_t>(value) : value;
  if (magnitude >= writer.integerLimit || out.size + fastRoom > out.capacity) [[unlikely]]
    return writer.append(arena, out, value);
  uint64_t word = eightDigits(static_cast<uint32_t>(magnitude));
  uint32_t zeros = std::countr_zero(word | 1ULL << 56) / 8;
  out.data[out.size] = '-';
  storeDigits(out.data + out.size + negative, word, zeros);
  out.size += negative + 8 - zeros;
  return out;
}

[[gnu::always_inline]] static TextBuilder print(Arena &arena, TextBuilder out, const NumberWriter &writer,
                                                double value) {
  // Rounding the product cannot cross a tie, so unless it lands on one, it rounds as the exact value does.
  double scaled = std::fabs(value) * writer.scale, nearest = std::nearbyint(scaled);
  bool isRight = writer.needsExactValue ? nearest / writer.scale == std::fabs(value)
                                        : std::fabs(scaled - nearest) != 0.5;
  if (!(nearest < writer.numberLimit) || !isRight || out.size + fastRoom > out.capacity) [[unlikely]]
    return writer.append(arena, out, value);

  uint64_t word = eightDigits(static_cast<uint32_t>(nearest));
  uint32_t point = 8 - writer.fractionDigits;
  uint32_t zeros = std::countr_zero(word | 1ULL << 8 * writer.droppableZeros) / 8;
  uint32_t end = std::max<uint32_t>(8 - std::countl_zero(word | 1) / 8, point + writer.minFractionDigits);
  char symbol = writer.decimalSymbol;
  char *start = out.data + out.size, *next = start + std::signbit(value);
  *start = '-';
  storeDigits(next, word, zeros);
  next += point - zeros;
  *next = symbol;
  storeDigits(next + 1, word, point);
  out.size += static_cast<uint32_t>(next - start) + (end - point) + (end > point);
  return out;
}

template <class T>
static Str formatted(Context &context, const NumberWriter &writer, T value) noexcept {
  return print(context.arena, TextBuilder::start(context.arena, 32), writer, value).finish(context.arena);
}
template <class T>
static TextBuilder appended(Context &context, TextBuilder out, const NumberWriter &writer,
                            std::optional<T> value) {
  return value ? print(context.lines, out, writer, *value) : out;
}
KTRC_BUILTIN(convert_format_integer, formatted<int64_t>, PerRun);
KTRC_BUILTIN(convert_format_number, formatted<double>, PerRun);
KTRC_BUILTIN(convert_append_integer, appended<int64_t>, Reads);
KTRC_BUILTIN(convert_append_number, appended<double>, Reads);

} // namespace ktrc
