#include "runtime/sheets/references.h"

#include "runtime/base/ascii.h"

#include <algorithm>

namespace ktrc::sheets {

static bool isWordByte(char byte) {
  return isAsciiDigit(byte) || (asciiLower(byte) >= 'a' && asciiLower(byte) <= 'z') || byte == '$' ||
         byte == '_' || byte == '.' || byte < 0;
}

/// A word, a quoted text or name, or one other character.
static Str firstToken(Str text) {
  if (text[0] != '"' && text[0] != '\'')
    return text.substr(0, std::max<size_t>(1, std::ranges::find_if_not(text, isWordByte) - text.begin()));
  size_t end = 0;
  do
    end = std::min(text.find(text[0], end + 1), text.size() - 1) + 1;
  while (end < text.size() && text[end] == text[0]);
  return text.substr(0, end);
}

static std::string unquoted(Str name) {
  if (!name.starts_with('\''))
    return std::string(name);
  std::string plain;
  for (size_t i = 1; i + 1 < name.size(); i += name[i] == '\'' ? 2 : 1)
    plain += name[i];
  return plain;
}

std::string shiftReferences(Str text, const RowShift &shift, bool isInSheet) {
  std::string shifted;
  bool meansSheet = isInSheet;
  while (!text.empty()) {
    Str token = firstToken(text);
    text.remove_prefix(token.size());
    std::optional<Position> position =
        text.starts_with('(') || text.starts_with('!') ? std::nullopt : parsePosition(token);
    if (position && meansSheet && position->row >= shift.firstRow)
      shifted.append(token.substr(0, token.find_last_not_of("0123456789") + 1))
          .append(std::to_string(std::min(position->row + 1 + shift.distance, mostRows)));
    else
      shifted += token;
    // A sheet's name holds for both ends of the range after it.
    if (text.starts_with('!'))
      meansSheet = equalsIgnoringAsciiCase(unquoted(token), shift.sheet);
    else if (token != "!" && token != ":" && !position)
      meansSheet = isInSheet;
  }
  return shifted;
}

} // namespace ktrc::sheets
