#include "runtime/number/digits.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

namespace ktrc {

static constexpr int exactDigits = 15;

static Digits ofMagnitude(Digits::Buffer &buffer, uint64_t magnitude, bool negative) {
  int64_t count = magnitude ? std::to_chars(buffer.begin(), buffer.end(), magnitude).ptr - buffer.data() : 0;
  return {buffer.data(), count, count, negative};
}

Digits Digits::ofInteger(Buffer &buffer, int64_t value) noexcept {
  return ofMagnitude(buffer, value < 0 ? -static_cast<uint64_t>(value) : value, value < 0);
}

/// Java prints a whole double below 2^63 as a long, rounded by a rough guess at the digits that are noise.
static uint64_t withoutNoise(double magnitude) {
  int spareBits = std::ilogb(magnitude) - 54;
  uint64_t unit = spareBits >= 7 ? 100 : spareBits >= 4 ? 10 : 1;
  return (static_cast<uint64_t>(magnitude) + unit / 2) / unit * unit;
}

Digits Digits::ofDouble(Buffer &buffer, double value) noexcept {
  bool negative = std::signbit(value);
  double magnitude = std::fabs(value);
  Digits digits;
  if (double scaled = std::nearbyint(magnitude * 1e4); scaled < 1e15 && scaled / 1e4 == magnitude) {
    digits = ofMagnitude(buffer, static_cast<uint64_t>(scaled), negative);
    digits.point -= 4;
  } else if (magnitude >= 0x1p53 && magnitude < 0x1p63) {
    digits = ofMagnitude(buffer, withoutNoise(magnitude), negative);
  } else {
    char *end = std::to_chars(buffer.begin(), buffer.end(), magnitude, std::chars_format::scientific).ptr;
    char *mark = std::find(buffer.begin(), end, 'e');
    int exponent = 0;
    std::from_chars(mark + 1 + (mark[1] == '+'), end, exponent);
    char *first = buffer.data();
    if (first[1] == '.') {
      first[1] = first[0];
      ++first;
    }
    digits = {first, mark - first, exponent + 1, negative};
  }
  digits.dropTrailingZeros();
  return digits;
}

void Digits::dropTrailingZeros() noexcept {
  while (count > 0 && data[count - 1] == '0')
    --count;
  if (count == 0)
    point = 0;
}

void Digits::round(int64_t keep, Rounding mode) {
  dropTrailingZeros();
  if (keep >= count || isZero())
    return;
  int versusHalf = at(keep) == '5' ? keep + 1 < count : at(keep) - '5';
  if (!roundsAway(mode, negative, versusHalf, at(keep - 1) & 1)) {
    count = std::max<int64_t>(keep, 0);
    dropTrailingZeros();
    return;
  }
  count = keep;
  while (count > 0 && data[count - 1] == '9')
    --count;
  if (count > 0) {
    ++data[count - 1];
    return;
  }
  point += 1 - count;
  data[0] = '1';
  count = 1;
}

static uint64_t leadingValue(const Digits &digits, int64_t count) {
  uint64_t value = 0;
  for (int64_t i = 0; i < count; ++i)
    value = value * 10 + (digits.at(i) - '0');
  return value;
}

double Digits::toDouble() const noexcept {
  int64_t exponent = point - count;
  double magnitude = 0;
  if (count <= exactDigits && std::abs(exponent) < std::ssize(powersOfTen)) {
    auto whole = static_cast<double>(leadingValue(*this, count));
    magnitude = exponent < 0 ? whole / powersOfTen[-exponent] : whole * powersOfTen[exponent];
  } else if (!isZero()) {
    // No double needs more digits than this; a last one stands for all that follow.
    constexpr int64_t decisiveDigits = 800;
    std::array<char, decisiveDigits + 32> text;
    int64_t kept = std::min(count, decisiveDigits);
    char *end = std::copy_n(data, kept, text.data());
    if (std::any_of(data + kept, data + count, [](char digit) { return digit != '0'; }))
      end[-1] |= 1;
    *end++ = 'e';
    end = std::to_chars(end, text.end(), point - kept).ptr;
    if (std::from_chars(text.data(), end, magnitude).ec != std::errc())
      magnitude = point > 0 ? INFINITY : 0;
  }
  return negative ? -magnitude : magnitude;
}

std::optional<int64_t> Digits::toExactInteger() const noexcept {
  Digits trimmed = *this;
  trimmed.dropTrailingZeros();
  if (trimmed.point < trimmed.count || trimmed.point > 19)
    return std::nullopt;
  uint64_t magnitude = leadingValue(trimmed, trimmed.point);
  if (magnitude > uint64_t{INT64_MAX} + negative)
    return std::nullopt;
  return static_cast<int64_t>(negative ? -magnitude : magnitude);
}

void Digits::appendTo(Arena &arena, TextBuilder &out, int64_t begin, int64_t end) const {
  if (begin >= end)
    return;
  char *target = out.reserve(arena, end - begin);
  for (int64_t i = begin; i < end; ++i)
    *target++ = at(i);
  out.size += static_cast<uint32_t>(end - begin);
}

} // namespace ktrc
