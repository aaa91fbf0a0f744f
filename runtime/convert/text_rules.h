// Kettle's rules for text that stands for null or for a Boolean.
#pragma once

#include "runtime/base/ascii.h"
#include "runtime/base/value.h"

namespace ktrc {

inline std::optional<bool> readBoolean(Str text) noexcept {
  if (text.empty())
    return std::nullopt;
  if (text.size() == 1)
    return asciiLower(text.front()) == 'y' || text.front() == '1';
  return equalsIgnoringAsciiCase(text, "true") || equalsIgnoringAsciiCase(text, "yes");
}

/// What a missing text becomes in a String field: null, or empty text if the two differ and are normalised.
std::optional<Str> missingString() noexcept;
/// Constant text, with room to read past its end.
inline constexpr char noText[overread] = {};

} // namespace ktrc
