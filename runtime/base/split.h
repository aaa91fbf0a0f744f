// Cuts lists of words apart.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace ktrc {

/// The pieces between any of the separators, without the empty ones.
inline std::vector<std::string_view> splitAtAny(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (size_t start = 0, end; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start)
      pieces.push_back(text.substr(start, end - start));
  }
  return pieces;
}

} // namespace ktrc
