#include "runtime/sheets/cell.h"

#include "runtime/base/ascii.h"

namespace ktrc::sheets {

std::optional<Position> parsePosition(Str text) {
  Position position;
  size_t at = text.starts_with('$');
  for (; at < text.size() && asciiLower(text[at]) >= 'a' && asciiLower(text[at]) <= 'z' &&
         position.column <= mostColumns;
       ++at)
    position.column = position.column * 26 + asciiLower(text[at]) - 'a' + 1;
  for (at += text.substr(at).starts_with('$');
       at < text.size() && isAsciiDigit(text[at]) && position.row <= mostRows; ++at)
    position.row = position.row * 10 + text[at] - '0';
  if (at < text.size() || position.row < 1 || position.row > mostRows || position.column < 1 ||
      position.column > mostColumns)
    return std::nullopt;
  return Position{position.row - 1, position.column - 1};
}

std::string columnName(int64_t column) {
  return (column < 26 ? "" : columnName(column / 26 - 1)) + static_cast<char>('A' + column % 26);
}

bool isDateFormat(int64_t id, Str code) {
  if (code.empty())
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) ||
           (id >= 50 && id <= 58);
  // A date's letter counts unless it is quoted, escaped, or in brackets that name a colour or locale.
  for (size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    char letter = asciiLower(code[at]);
    if (letter == '"' || letter == '[') {
      size_t end = std::min(code.size(), code.find(letter == '"' ? '"' : ']', at + 1));
      if (Str inside = code.substr(at + 1, end - at - 1);
          letter == '[' && inside.find_first_not_of("hHmMsS") == Str::npos)
        return true;
      at = end;
    } else if (letter == '\\' || letter == '_' || letter == '*') {
      ++at;
    } else if (Str("ymdhs").find(letter) != Str::npos) {
      return true;
    }
  }
  return false;
}

} // namespace ktrc::sheets
