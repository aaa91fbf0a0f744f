#include "runtime/io/properties.h"

#include "runtime/base/error.h"
#include "runtime/encoding/encoding.h"
#include "runtime/io/input_file.h"
#include "runtime/text/wtf8.h"

#include <algorithm>
#include <charconv>

namespace ktrc {
namespace {

void skipBlanks(std::string_view &text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\f"), text.size()));
}

/// Takes a line, without its leading blanks.
std::string_view takeLine(std::string_view &text) {
  skipBlanks(text);
  std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : !text.empty());
  return line;
}

bool isContinued(std::string_view line) { return (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1; }

/// Takes the four digits of a `\u` escape.
std::optional<char32_t> takeUnit(std::string_view &text) {
  uint16_t unit = 0;
  if (text.size() < 4 || std::from_chars(text.data(), text.data() + 4, unit, 16).ptr != text.data() + 4)
    return std::nullopt;
  text.remove_prefix(4);
  return unit;
}

/// Takes text up to any of the ends, and resolves its escapes.
std::string takeText(std::string_view &line, std::string_view ends, const std::string &path) {
  std::string text;
  while (!line.empty() && ends.find(line[0]) == ends.npos) {
    bool isEscape = line[0] == '\\' && line.size() > 1;
    char c = line[isEscape];
    line.remove_prefix(1 + isEscape);
    if (!isEscape || c != 'u') {
      size_t control = isEscape ? std::string_view("tnrf").find(c) : line.npos;
      text += control == line.npos ? c : "\t\n\r\f"[control];
      continue;
    }
    std::optional<char32_t> point = takeUnit(line);
    if (!point)
      fail("'{}' has a \\u without four hexadecimal digits; write a backslash as \\\\", path);
    if (std::string_view rest = line.substr(std::min<size_t>(2, line.size()));
        isHighSurrogate(*point) && line.starts_with("\\u"))
      if (std::optional<char32_t> low = takeUnit(rest); low && isLowSurrogate(*low)) {
        point = joinSurrogates(*point, *low);
        line = rest;
      }
    char bytes[4];
    text.append(bytes, encodeCodePoint(bytes, *point));
  }
  return text;
}

} // namespace

std::vector<Property> readProperties(const std::string &path, std::string_view encoding) {
  std::string content = readFile(path);
  content.reserve(content.size() + overread);
  std::string_view bytes = content;
  Encoding actual = Encoding::named(encoding).afterByteOrderMark(bytes);
  Arena arena;
  std::string_view text;
  try {
    text = actual.decodeChecked(arena, bytes);
  } catch (const Error &error) {
    fail("{}: {}", path, error.message);
  }

  std::vector<Property> properties;
  while (!text.empty()) {
    std::string joined(takeLine(text));
    if (joined.empty() || joined[0] == '#' || joined[0] == '!')
      continue;
    while (isContinued(joined))
      joined.replace(joined.size() - 1, 1, takeLine(text));
    std::string_view line = joined;
    std::string key = takeText(line, "=: \t\f", path);
    skipBlanks(line);
    line.remove_prefix(line.starts_with('=') || line.starts_with(':'));
    skipBlanks(line);
    properties.push_back({std::move(key), takeText(line, "", path)});
  }
  return properties;
}

} // namespace ktrc
