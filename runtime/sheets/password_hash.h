#pragma once

#include <cstdint>
#include <string_view>

namespace ktrc::sheets {

/// The 16 bits that a protected sheet keeps of its password. Zero for none.
constexpr uint16_t passwordHash(std::string_view password) {
  auto rotated = [](unsigned bits) { return (bits >> 14 & 1) | (bits << 1 & 0x7FFF); };
  unsigned hash = 0;
  for (auto byte = password.rbegin(); byte != password.rend(); ++byte)
    hash = rotated(hash) ^ static_cast<unsigned char>(*byte);
  return password.empty() ? 0 : static_cast<uint16_t>(rotated(hash) ^ password.size() ^ 0xCE4B);
}

} // namespace ktrc::sheets
