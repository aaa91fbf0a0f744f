// Excel 97 to 2003. Its cells need not be stored in order, so a sheet is read whole; it has 65,536 rows at
// most.
#include "runtime/sheets/biff.h"
#include "runtime/sheets/workbook.h"

#include <bit>
#include <map>

namespace ktrc::sheets {
namespace {

using namespace biff;

/// Thirty bits of an integer or of a double, perhaps in hundredths.
double unpackRk(uint32_t bits) {
  double number =
      bits & 2 ? static_cast<int32_t>(bits) >> 2 : std::bit_cast<double>(uint64_t{bits & ~3U} << 32);
  return bits & 1 ? number / 100 : number;
}

class XlsWorkbook final : public Workbook {
public:
  explicit XlsWorkbook(const std::string &path) : path(path), book(Book::read(path)) {
    for (const Sheet &sheet : book.sheets)
      sheetNames.push_back(sheet.name);
    forEachRecord(book.globals, "the workbook", [&](std::span<const Record> rest) { readGlobal(rest); });
  }

  void openSheet(size_t index) override {
    rows.clear();
    forEachRecord(book.sheets[index].records, "sheet " + sheetNames[index],
                  [&](std::span<const Record> rest) { readCells(rest); });
  }

  bool readRow(SheetRow &row) override {
    if (rows.empty())
      return false;
    row = std::move(rows.extract(rows.begin()).mapped());
    return true;
  }

private:
  /// Gives each record, with those after it, but for those of embedded charts.
  template <class Visit>
  void forEachRecord(const Records &records, const std::string &place, Visit visit) {
    int depth = 0;
    for (size_t i = 0; i < records.size(); ++i) {
      depth += (records[i].id == Begin) - (records[i].id == End);
      try {
        if (depth == 1)
          visit(std::span(records).subspan(i));
      } catch (const Error &error) {
        fail("cannot read '{}' at record {} of {}: {}", path, i + 1, place, error.message);
      }
    }
  }

  void readGlobal(std::span<const Record> rest) {
    Str data = rest[0].data;
    if (rest[0].id == Date1904) {
      countsFrom1904 = readAt<uint16_t>(data, 0) != 0;
    } else if (rest[0].id == Format) {
      formatCodes[readAt<uint16_t>(data, 0)] = StringReader(rest, 2).read<uint16_t>(texts);
    } else if (rest[0].id == Xf) {
      isDateStyle.push_back(isDateFormat(readAt<uint16_t>(data, 2), formatCodes[readAt<uint16_t>(data, 2)]));
    } else if (rest[0].id == SharedStrings) {
      StringReader reader(rest, 8);
      for (auto count = readAt<uint32_t>(data, 4); count > 0; --count)
        sharedStrings.push_back(reader.read<uint16_t>(texts));
    }
  }

  Cell numeric(Str data, size_t styleAt, double number) const {
    size_t style = readAt<uint16_t>(data, styleAt);
    return Cell::numeric(number, style < isDateStyle.size() && isDateStyle[style], countsFrom1904);
  }

  Cell formulaResult(std::span<const Record> rest) {
    Str data = rest[0].data;
    if (readAt<uint16_t>(data, 12) != 0xFFFF)
      return numeric(data, 4, readAt<double>(data, 6));
    enum ResultKind : uint8_t { Text, Boolean, Fault, EmptyText };
    if (data[6] == Boolean)
      return {Cell::Kind::Boolean, data[8] ? 1.0 : 0.0};
    for (size_t i = 1; data[6] == Text && i < std::min<size_t>(3, rest.size()); ++i)
      if (rest[i].id == FormulaText)
        return {Cell::Kind::Text, 0, StringReader(rest.subspan(i), 0).read<uint16_t>(texts)};
    return {data[6] == Fault ? Cell::Kind::Blank : Cell::Kind::Text};
  }

  void readCells(std::span<const Record> rest) {
    Str data = rest[0].data;
    auto put = [&](Cell cell, size_t offset = 0) {
      SheetRow &row = rows[readAt<uint16_t>(data, 0)];
      row.index = readAt<uint16_t>(data, 0);
      row.put(static_cast<int64_t>(readAt<uint16_t>(data, 2) + offset), cell);
    };
    switch (rest[0].id) {
    case Blank:
    case ManyBlank:
      return put({});
    case Number:
      return put(numeric(data, 4, readAt<double>(data, 6)));
    case Rk:
    case ManyRk:
      for (size_t at = 4; at + 6 <= data.size(); at += 6)
        put(numeric(data, at, unpackRk(readAt<uint32_t>(data, at + 2))), at / 6);
      return;
    case Label:
    case RichLabel:
      return put({Cell::Kind::Text, 0, StringReader(rest, 6).read<uint16_t>(texts)});
    case SharedLabel:
      if (readAt<uint32_t>(data, 6) >= sharedStrings.size())
        fail("a cell names a shared string that does not exist");
      return put({Cell::Kind::Text, 0, sharedStrings[readAt<uint32_t>(data, 6)]});
    case BoolOrError:
      return put(readAt<uint8_t>(data, 7) ? Cell() : Cell{Cell::Kind::Boolean, data[6] ? 1.0 : 0.0});
    case Formula:
      return put(formulaResult(rest));
    default:
      return;
    }
  }

  std::string path;
  Book book;
  Arena texts;
  std::vector<Str> sharedStrings;
  std::map<uint16_t, Str> formatCodes;
  std::vector<bool> isDateStyle;
  bool countsFrom1904 = false;
  std::map<uint16_t, SheetRow> rows;
};

} // namespace

std::unique_ptr<Workbook> openXls(const std::string &path) { return std::make_unique<XlsWorkbook>(path); }

} // namespace ktrc::sheets
