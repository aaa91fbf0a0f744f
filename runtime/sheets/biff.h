// The records of an Excel 97 to 2003 workbook ([MS-XLS]), as far as reading and writing cells needs them.
#pragma once

#include "runtime/base/arena.h"
#include "runtime/sheets/little_endian.h"

#include <span>
#include <vector>

namespace ktrc::sheets::biff {

constexpr int64_t mostRows = 65536, mostColumns = 256;
constexpr size_t largestRecord = 8224;

enum Id : uint16_t {
  Formula = 0x06,
  End = 0x0A,
  Protect = 0x12,
  Password = 0x13,
  Date1904 = 0x22,
  FilePass = 0x2F,
  Font = 0x31,
  Continue = 0x3C,
  Window1 = 0x3D,
  CodePage = 0x42,
  ColumnInfo = 0x7D,
  BoundSheet = 0x85,
  ManyRk = 0xBD,
  ManyBlank = 0xBE,
  RichLabel = 0xD6,
  RowBlock = 0xD7,
  Xf = 0xE0,
  MergedCells = 0xE5,
  Drawing = 0xEC,
  SharedStrings = 0xFC,
  SharedLabel = 0xFD,
  StringIndex = 0xFF,
  TabIds = 0x13D,
  Dimensions = 0x200,
  Blank = 0x201,
  Number = 0x203,
  Label = 0x204,
  BoolOrError = 0x205,
  FormulaText = 0x207,
  Row = 0x208,
  RowIndex = 0x20B,
  ArrayFormula = 0x221,
  Table = 0x236,
  Window2 = 0x23E,
  Rk = 0x27E,
  Style = 0x293,
  Format = 0x41E,
  SharedFormula = 0x4BC,
  Begin = 0x809,
  XfChecksum = 0x87C,
};

struct Record {
  uint16_t id;
  std::string data;
};
using Records = std::vector<Record>;

struct Sheet {
  std::string name;
  /// Its visibility and kind, as BoundSheet has them.
  uint16_t state = 0;
  /// From Begin to End.
  Records records;
};

struct Book {
  /// Throws an error that names the file and the place.
  static Book read(const std::string &path);
  /// The whole file.
  std::string write() const;

  /// Its BoundSheet records only mark where those of `sheets` go.
  Records globals;
  std::vector<Sheet> sheets;
  bool hasMacros = false;
};

/// Reads strings, which may run on through Continue records.
class StringReader {
public:
  StringReader(std::span<const Record> records, size_t offset) : records(records), offset(offset) {}

  /// `LengthType` is the size of the count that starts it.
  template <class LengthType>
  Str read(Arena &arena) {
    return readUnits(arena, take<LengthType>());
  }

private:
  template <class T>
  T take() {
    if (offset >= records.front().data.size())
      nextRecord();
    return readAt<T>(records.front().data, std::exchange(offset, offset + sizeof(T)));
  }
  void nextRecord();
  Str readUnits(Arena &arena, size_t count);

  std::span<const Record> records;
  size_t offset;
};

/// A string's flags and characters, and how many those are.
std::pair<std::string, size_t> encodeString(Str text);

} // namespace ktrc::sheets::biff
