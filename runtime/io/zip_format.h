// The numbers of the zip format that reading and writing a single entry need.
#pragma once

#include <cstdint>

namespace ktrc::zip {

// Signatures
constexpr uint32_t entryHeader = 0x04034B50;
constexpr uint32_t descriptor = 0x08074B50;
constexpr uint32_t directoryEntry = 0x02014B50;
constexpr uint32_t directoryEnd = 0x06054B50;
constexpr uint32_t largeDirectoryEnd = 0x06064B50;
constexpr uint32_t largeDirectoryLocator = 0x07064B50;

/// The tag of the extra field that holds 64-bit sizes.
constexpr uint16_t largeFields = 1;

// Flags
constexpr uint16_t encrypted = 1;
constexpr uint16_t hasDescriptor = 8;
constexpr uint16_t utf8Name = 0x800;

// Methods
constexpr uint16_t stored = 0;
constexpr uint16_t deflated = 8;

} // namespace ktrc::zip
