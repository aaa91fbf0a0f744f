#include "runtime/io/properties.h"

#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/encoding/encoding.h"
#include "runtime/io/input_file.h"
#include "runtime/text/compare.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <span>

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

std::string_view readText(Arena &arena, const std::string &path, std::string_view encoding) {
  std::string_view bytes = arena.copy(readFile(path));
  Encoding actual = Encoding::named(encoding).afterByteOrderMark(bytes);
  try {
    return actual.decodeChecked(arena, bytes);
  } catch (const Error &error) {
    fail("{}: {}", path, error.message);
  }
}

void appendUnitEscapes(std::string &out, char32_t point) {
  if (point > 0xFFFF)
    out += fmt::format("\\u{:04X}", static_cast<unsigned>(highSurrogateOf(point)));
  out += fmt::format("\\u{:04X}", static_cast<unsigned>(point > 0xFFFF ? lowSurrogateOf(point) : point));
}

void appendEscaped(std::string &out, std::string_view text, bool isKey) {
  for (size_t at = 0; at < text.size();) {
    bool escapesBlank = isKey || at == 0;
    char32_t point = nextCodePoint(text, at);
    auto c = static_cast<char>(point);
    if (size_t special = std::string_view("\t\n\r\f\\=:#! ").find(c);
        point < 0x80 && special != text.npos && (c != ' ' || escapesBlank))
      out += {'\\', "tnrf\\=:#! "[special]};
    else if (point < 0x20 || point > 0x7E)
      appendUnitEscapes(out, point);
    else
      out += c;
  }
}

void appendComment(std::string &out, std::string_view comment) {
  for (bool isFirst = true; !comment.empty(); isFirst = false) {
    std::string_view line = comment.substr(0, comment.find_first_of("\r\n"));
    comment.remove_prefix(line.size());
    takeLine(comment);
    out += isFirst || !(line.starts_with('#') || line.starts_with('!')) ? "#" : "";
    for (size_t at = 0; at < line.size();)
      if (char32_t point = nextCodePoint(line, at); point > 0xFF)
        appendUnitEscapes(out, point);
      else
        out += static_cast<char>(point);
    out += '\n';
  }
}

} // namespace

std::vector<Property> readIni(const std::string &path, std::string_view encoding) {
  Arena arena;
  std::string_view text = readText(arena, path, encoding), section = "?";
  std::vector<Property> properties;
  for (size_t number = 1; !text.empty(); ++number) {
    std::string_view line = trimAscii(takeLine(text));
    if (line.empty() || line[0] == ';' || line[0] == '#')
      continue;
    if (line[0] == '[' && line.back() != ']')
      fail("{}, line {}: a section's name does not end with ]", path, number);
    size_t cut = std::min(line.find_first_of("=:"), line.size());
    if (line[0] == '[')
      section = trimAscii(line.substr(1, line.size() - 2));
    else
      properties.push_back({std::string(trimAscii(line.substr(0, cut))),
                            std::string(trimAscii(line.substr(std::min(cut + 1, line.size())))),
                            std::string(section)});
  }
  return properties;
}

void mergeRepeats(std::vector<Property> &properties) {
  std::map<std::pair<std::string, std::string>, size_t> places;
  std::vector<Property> merged;
  for (Property &property : properties) {
    size_t place = places.try_emplace({property.section, property.key}, merged.size()).first->second;
    (place == merged.size() ? merged.emplace_back() : merged[place]) = std::move(property);
  }
  properties = std::move(merged);
}

void orderAsJava(std::vector<Property> &properties) {
  mergeRepeats(properties);
  // The table is read from its last bucket down, and each bucket from its newest key. So is it when it grows.
  size_t buckets = 11;
  auto arrange = [&](size_t count) {
    auto bucketOf = [&](const Property &property) {
      return (javaHashCode(property.key) & INT32_MAX) % buckets;
    };
    std::span filled = std::span(properties).first(count);
    std::ranges::stable_sort(filled, {}, bucketOf);
    std::ranges::reverse(filled);
  };
  for (; properties.size() > buckets * 3 / 4; buckets = 2 * buckets + 1)
    arrange(buckets * 3 / 4);
  arrange(properties.size());
}

std::string printProperties(const std::vector<Property> &properties, std::string_view comment,
                            std::string_view time) {
  std::string out;
  appendComment(out, comment);
  appendComment(out, time);
  for (const Property &property : properties) {
    appendEscaped(out, property.key, true);
    appendEscaped(out += '=', property.value, false);
    out += '\n';
  }
  return out;
}

std::vector<Property> readProperties(const std::string &path, std::string_view encoding) {
  Arena arena;
  std::string_view text = readText(arena, path, encoding);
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
