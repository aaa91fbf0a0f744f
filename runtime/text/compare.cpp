#include "runtime/text/compare.h"

#include "runtime/text/units.h"

namespace ktrc {

int compareText(Str a, Str b) noexcept {
  size_t at = commonPrefixSize(a, b);
  if (at < a.size() && at < b.size()) {
    if (isAsciiByte(static_cast<char>(a[at] | b[at])))
      return a[at] - b[at];
    while (at > 0 && isContinuationByte(a[at]))
      --at;
  }
  return compareUnits(a.substr(at), b.substr(at), [](char16_t unit) { return unit; });
}

static uint64_t multiplyAndFold(uint64_t a, uint64_t b) {
  __uint128_t product = static_cast<__uint128_t>(a) * b;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

uint64_t hashText(Str text, uint64_t seed) noexcept {
  constexpr uint64_t goldenRatio = 0x9E3779B97F4A7C15, pi = 0x243F6A8885A308D3;
  uint64_t hash = seed ^ pi;
  for (size_t at = 0; at < text.size(); at += 8) {
    uint64_t word;
    std::memcpy(&word, text.data() + at, 8);
    if (size_t left = text.size() - at; left < 8)
      word <<= 64 - 8 * left;
    hash = multiplyAndFold(hash ^ word, goldenRatio);
  }
  return multiplyAndFold(hash + text.size(), goldenRatio);
}

int32_t javaHashCode(Str text) noexcept {
  uint32_t hash = 0;
  for (UnitReader units(text); !units.atEnd();)
    hash = hash * 31 + units.next();
  return static_cast<int32_t>(hash);
}

} // namespace ktrc
