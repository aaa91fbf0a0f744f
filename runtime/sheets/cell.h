// A spreadsheet's cell. Its kind differs from row to row, so between operators and stages it travels as one
// Binary: a byte for the kind, and then the text or the number. A blank cell is null.
#pragma once

#include "runtime/base/arena.h"

#include <string>

namespace ktrc::sheets {

constexpr int64_t mostRows = 1 << 20, mostColumns = 1 << 14;
/// The number that a sheet has for 1970-01-01.
constexpr int64_t epochSerial = 25569;
/// Added to the dates of a workbook that counts from 1904.
constexpr int64_t serialOf1904 = 1462;

struct Cell {
  /// A Date's number counts days, as in the sheet. A Formula's text is its source.
  enum class Kind : uint8_t { Blank, Text, Number, Date, Boolean, Formula };

  bool hasText() const { return kind == Kind::Text || kind == Kind::Formula; }
  bool isEmpty() const { return kind == Kind::Blank || (hasText() && text.empty()); }

  Value pack(Arena &arena) const {
    if (kind == Kind::Blank)
      return {};
    Str content = hasText() ? text : Str(reinterpret_cast<const char *>(&number), sizeof number);
    char *bytes = arena.allocate(content.size() + 1);
    bytes[0] = static_cast<char>(kind);
    content.copy(bytes + 1, content.size());
    return Value::ofText({bytes, content.size() + 1});
  }

  static Cell unpack(Value packed) {
    if (packed.isNull())
      return {};
    Cell cell{static_cast<Kind>(packed.data[0]), 0, packed.text().substr(1)};
    if (!cell.hasText())
      std::memcpy(&cell.number, cell.text.data(), sizeof cell.number);
    return cell;
  }

  /// A number under a date format is a date, unless it is negative.
  static Cell numeric(double number, bool hasDateFormat, bool countsFrom1904) {
    return hasDateFormat && number >= 0 ? Cell{Kind::Date, number + (countsFrom1904 ? serialOf1904 : 0)}
                                        : Cell{Kind::Number, number};
  }

  Kind kind = Kind::Blank;
  double number = 0;
  Str text;
};

/// From zero.
struct Position {
  int64_t row = 0;
  int64_t column = 0;
};

/// Reads `B7` or `$B$7`.
std::optional<Position> parsePosition(Str text);
std::string columnName(int64_t column);
/// `code` is empty for a format that is built in.
bool isDateFormat(int64_t id, Str code);

} // namespace ktrc::sheets
