// Helpers for names and keywords, where only ASCII letters have case.
#pragma once

#include <string>
#include <string_view>

namespace ktrc {

constexpr bool isAsciiDigit(char c) { return c >= '0' && c <= '9'; }
constexpr char asciiLower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

constexpr bool equalsIgnoringAsciiCase(std::string_view a, std::string_view b) {
  if (a.size() != b.size())
    return false;
  for (size_t i = 0; i < a.size(); ++i)
    if (asciiLower(a[i]) != asciiLower(b[i]))
      return false;
  return true;
}

inline std::string asciiLower(std::string_view text) {
  std::string result(text);
  for (char &c : result)
    c = asciiLower(c);
  return result;
}

/// Drops blanks and control characters from both ends, as Java's String.trim does.
constexpr std::string_view trimAscii(std::string_view text) {
  while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ')
    text.remove_prefix(1);
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ')
    text.remove_suffix(1);
  return text;
}

} // namespace ktrc
