// Edits an xls workbook record by record, so that whatever it does not understand is kept.
#include "runtime/sheets/biff.h"
#include "runtime/sheets/editor.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace ktrc::sheets {
namespace {

using namespace biff;
using u8 = uint8_t;
using u16 = uint16_t;

/// Cells take this style unless they say otherwise. Those before it are named styles.
constexpr u16 plainStyle = 15;

Record beginOf(u16 kind) {
  return {Begin, bytesOf<u16, u16, u16, u16, uint32_t, uint32_t>(0x600, kind, 0x0DBB, 1996, 0, 6)};
}

Record fontOf(const Look &look) {
  auto [name, length] = encodeString(look.font);
  return {Font, bytesOf<u16, u16, u16, u16, u16, u8, u8, u16, u8>(
                    look.points * 20, look.italic ? 2 : 0, look.colour ? look.colour : 0x7FFF,
                    look.bold ? 700 : 400, 0, look.underline, 0, 0, length) +
                    name};
}

Book newBook() {
  Records globals = {beginOf(5),
                     {CodePage, bytesOf<u16>(1200)},
                     {Window1, bytesOf<u16, u16, u16, u16, u16, u16, u16, u16, u16>(0, 0, 0x4000, 0x2000,
                                                                                    0x38, 0, 0, 1, 600)}};
  globals.insert(globals.end(), 4, fontOf({"Arial"}));
  for (u16 i = 0; i <= plainStyle; ++i)
    globals.push_back({Xf, bytesOf<u16, u16, u16, u8, u8, u16, uint64_t, u16>(
                               0, 0, i < plainStyle ? 0xFFF5 : 1, 0x20, 0, 0, 0, 0x20C0)});
  globals.insert(globals.end(), {{Style, bytesOf<u16, u8, u8>(0x8000, 0, 0xFF)}, {BoundSheet}, {End}});
  return {std::move(globals)};
}

bool isCell(u16 id) {
  return std::ranges::count(std::array{Formula, ManyRk, ManyBlank, RichLabel, SharedLabel, Blank, Number,
                                       Label, BoolOrError, Rk},
                            id) > 0;
}
bool extendsCell(u16 id) {
  return id == FormulaText || id == SharedFormula || id == ArrayFormula || id == Table || id == Continue;
}
Records::iterator findRecord(Records &records, u16 id) { return std::ranges::find(records, id, &Record::id); }

/// The cells of a sheet, taken out from between its other records.
struct Grid {
  struct Line {
    std::string format;
    /// Each is a cell's record, and those that belong to it.
    std::map<u16, Records> cells;
  };

  explicit Grid(Records records) {
    auto first = findRecord(records, Dimensions), next = first + (first != records.end());
    if (first == records.end())
      fail("the sheet holds no cells: it may be a chart");
    for (Records *last = nullptr; next != records.end(); ++next) {
      if (next->id == Row)
        lines[readAt<u16>(next->data, 0)].format = next->data;
      else if (isCell(next->id))
        last = &add(*next);
      else if (last && extendsCell(next->id))
        last->push_back(*next);
      else if (next->id != RowBlock)
        break;
    }
    head.assign(records.begin(), first);
    tail.assign(next, records.end());
  }

  /// A run of cells is split, so that each can be replaced.
  Records &add(const Record &record) {
    auto row = readAt<u16>(record.data, 0), column = readAt<u16>(record.data, 2);
    if (record.id != ManyRk && record.id != ManyBlank)
      return lines[row].cells[column] = {record};
    size_t size = record.id == ManyRk ? 6 : 2;
    for (size_t at = 4; at + size + 2 <= record.data.size(); at += size)
      add({record.id == ManyRk ? Rk : Blank, bytesOf(row, column++) + record.data.substr(at, size)});
    return lines[row].cells[--column];
  }

  const Records *find(Position position) const {
    auto line = lines.find(position.row);
    if (line == lines.end() || !line->second.cells.contains(position.column))
      return nullptr;
    return &line->second.cells.at(position.column);
  }

  Records join() {
    constexpr size_t rowsPerBlock = 32;
    u16 width = 0;
    for (const auto &[row, line] : lines)
      width = std::max<u16>(width, line.cells.empty() ? 0 : line.cells.rbegin()->first + 1);
    Records records = std::move(head), block;
    records.push_back({Dimensions, bytesOf<uint32_t, uint32_t, u16, u16, u16>(
                                       0, lines.empty() ? 0 : lines.rbegin()->first + 1, 0, width, 0)});
    for (size_t count = 0; auto &[row, line] : lines) {
      if (line.format.empty())
        line.format = bytesOf<u16, u16, u16, u16, uint32_t, u16, u16>(0, 0, 0, 0xFF, 0, 0x100, plainStyle);
      line.format.replace(0, 6, bytesOf<u16, u16, u16>(row, 0, width));
      records.push_back({Row, std::move(line.format)});
      for (auto &[column, parts] : line.cells) {
        if (!parts.empty())
          writeAt<u16>(parts[0].data, 0, row);
        std::ranges::move(parts, std::back_inserter(block));
      }
      if (++count % rowsPerBlock == 0 || count == lines.size())
        std::ranges::move(std::exchange(block, {}), std::back_inserter(records));
    }
    std::ranges::move(tail, std::back_inserter(records));
    return records;
  }

  Records head;
  std::map<int64_t, Line> lines;
  Records tail;
};

class XlsEditor final : public Editor {
public:
  explicit XlsEditor(const std::string &path) : book(path.empty() ? newBook() : Book::read(path)) {
    if (book.hasMacros)
      fail("'{}' holds macros, which writing to it would lose", path);
    if (findRecord(book.globals, SharedStrings) == book.globals.end())
      book.globals.insert(book.globals.end() - 1, {SharedStrings, bytesOf(0U, 0U)});
    stringCount = readAt<uint32_t>(findRecord(book.globals, SharedStrings)->data, 4);
  }

  std::vector<std::string> sheetNames() const override {
    std::vector<std::string> names;
    for (const Sheet &sheet : book.sheets)
      names.push_back(sheet.name);
    return names;
  }

  void replaceSheet(size_t index, const std::string &name, std::optional<size_t> original) override {
    Records records = {beginOf(0x10),
                       {Dimensions},
                       {Window2, bytesOf<u16, uint32_t, uint32_t, uint64_t>(0xB6, 0, 64, 0)},
                       {End}};
    if (original)
      records = book.sheets[*original].records;
    if (findRecord(records, Drawing) != records.end())
      fail("the sheet {} holds pictures, charts or comments, so it cannot be copied",
           book.sheets[*original].name);
    select(records, false);
    book.sheets.resize(std::max(book.sheets.size(), index + 1));
    book.sheets[index] = {name, 0, std::move(records)};
  }

  void invalidateResults() override {
    constexpr u16 alwaysAndOnLoad = 3;
    for (Sheet &sheet : book.sheets)
      for (Record &record : sheet.records)
        if (record.id == Formula)
          writeAt<u16>(record.data, 14, readAt<u16>(record.data, 14) | alwaysAndOnLoad);
  }

  void hideSheet(size_t index) override { book.sheets[index].state |= 1; }

  void activateSheet(size_t index) override {
    if (auto window = findRecord(book.globals, Window1); window != book.globals.end())
      writeAt<u16>(window->data, 10, index);
    for (Sheet &sheet : book.sheets)
      select(sheet.records, &sheet == &book.sheets[index]);
  }

  std::optional<StyleId> styleAt(size_t sheet, Position position) override {
    Grid cells(book.sheets[sheet].records);
    const Records *cell = cells.find(position);
    return cell ? std::optional<StyleId>(readAt<u16>(cell->front().data, 4)) : std::nullopt;
  }

  StyleId deriveStyle(std::optional<StyleId> base, const std::string &format, const Look *look) override {
    std::string style = styles().at(base.value_or(plainStyle));
    if (!format.empty())
      writeAt(style, 2, formatId(format));
    if (look) {
      // There is no font 4.
      writeAt<u16>(style, 0, addGlobal(fontOf(*look), Font) + 1);
      style.replace(6, 2, bytesOf<u8, u8>(look->alignment | 0x20, look->rotation));
      style.replace(
          17, 3,
          bytesOf<u8, u16>(look->background ? 4 : 0, look->background ? look->background | 0x2080 : 0x20C0));
    }
    // All of it is its own, whatever its named style says.
    writeAt<u8>(style, 9, 0xFC);
    return addGlobal({Xf, std::move(style)}, Xf);
  }

  int64_t openSheet(size_t index) override {
    sheetIndex = index;
    grid.emplace(book.sheets[index].records);
    return grid->lines.empty() ? 0 : grid->lines.rbegin()->first + 1;
  }

  void pushDownFrom(int64_t row) override {
    firstPushed = row;
    while (!grid->lines.empty() && grid->lines.rbegin()->first >= row)
      pushedLines.insert(grid->lines.extract(std::prev(grid->lines.end())));
    for (Sheet &sheet : book.sheets)
      if (!pushedLines.empty() && findRecord(sheet.records, Formula) != sheet.records.end())
        fail("rows cannot be pushed down in an xls workbook that has formulas; save it as xlsx");
  }

  void protectSheet(u16 passwordHash) override {
    std::erase_if(grid->head,
                  [](const Record &record) { return record.id == Protect || record.id == Password; });
    grid->head.insert(findRecord(grid->head, ColumnInfo),
                      {{Protect, bytesOf<u16>(1)}, {Password, bytesOf(passwordHash)}});
  }

  void setWidths(int64_t firstColumn, std::span<const size_t> widths) override {
    for (size_t width : widths)
      columnWidths[firstColumn++] = std::min<size_t>(width, 255) * 256;
  }

  bool hasCell(Position position) const override { return grid->find(position) != nullptr; }

  void writeRow(Position start, std::span<const StyledCell> cells, int64_t height) override {
    checkRow(start.row);
    if (start.column + static_cast<int64_t>(cells.size()) > biff::mostColumns)
      fail("an xls sheet holds at most {} columns; write xlsx", biff::mostColumns);
    Grid::Line &line = grid->lines[start.row];
    if (height > 0)
      line.format = bytesOf<u16, u16, u16, u16, uint32_t, u16, u16>(0, 0, 0, height, 0, 0x140, plainStyle);
    for (auto column = static_cast<u16>(start.column); const auto &[cell, style] : cells) {
      Records &stored = line.cells[column];
      std::string place = bytesOf<u16, u16, u16>(0, column++,
                                                 style            ? *style
                                                 : stored.empty() ? plainStyle
                                                                  : readAt<u16>(stored[0].data, 4));
      if (cell.kind == Cell::Kind::Blank && !stored.empty())
        stored[0].data.replace(0, place.size(), place);
      else
        stored = {recordOf(cell, place)};
    }
  }

  void save(OutputFile &file, int64_t pushed) override {
    for (auto &[row, line] : pushedLines)
      grid->lines[checkRow(row + pushed)] = std::move(line);
    for (Record &record : grid->tail)
      for (size_t at = 2; record.id == MergedCells && at + 8 <= record.data.size(); at += 8)
        for (size_t rowAt : {at, at + 2})
          if (auto row = readAt<u16>(record.data, rowAt); row >= firstPushed)
            writeAt<u16>(record.data, rowAt, checkRow(row + pushed));
    // A template's own widths stay.
    if (findRecord(grid->head, ColumnInfo) == grid->head.end())
      for (auto [column, width] : columnWidths)
        grid->head.push_back(
            {ColumnInfo, bytesOf<u16, u16, u16, u16, uint32_t>(column, column, width, plainStyle, 2)});
    book.sheets[sheetIndex].records = grid->join();

    auto table = findRecord(book.globals, SharedStrings);
    table->data.replace(0, 8, bytesOf(readAt<uint32_t>(table->data, 0) + stringUses, stringCount));
    book.globals.insert(
        std::find_if(table + 1, book.globals.end(), [](const Record &next) { return next.id != Continue; }),
        newStrings.begin(), newStrings.end());
    file.write(book.write());
  }

private:
  static int64_t checkRow(int64_t row) {
    if (row >= biff::mostRows)
      fail("an xls sheet holds at most {} rows; write xlsx, or split the file", biff::mostRows);
    return row;
  }

  static void select(Records &sheet, bool isSelected) {
    constexpr u16 selectedAndShown = 0x600;
    if (auto window = findRecord(sheet, Window2); window != sheet.end())
      writeAt<u16>(window->data, 0,
                   (readAt<u16>(window->data, 0) & ~selectedAndShown) | (isSelected ? selectedAndShown : 0));
  }

  std::vector<std::string> styles() const {
    std::vector<std::string> found;
    for (const Record &record : book.globals)
      if (record.id == Xf)
        found.push_back(record.data);
    return found;
  }

  /// Gives the record's position among those of its kind, adding it after the last `predecessor` if it is
  /// new.
  int64_t addGlobal(Record added, u16 predecessor) {
    int64_t position = 0;
    for (const Record &record : book.globals) {
      if (record.id == added.id && record.data == added.data && position >= 4)
        return position;
      position += record.id == added.id;
    }
    auto last = std::find_if(book.globals.rbegin(), book.globals.rend(), [&](const Record &record) {
      return record.id == predecessor || record.id == added.id;
    });
    book.globals.insert(last.base(), std::move(added));
    return position;
  }

  u16 formatId(const std::string &format) {
    auto [code, length] = encodeString(format);
    std::string text = bytesOf<u16>(length) + code;
    u16 id = 164;
    for (const Record &record : book.globals) {
      if (record.id == Format && Str(record.data).ends_with(text) && record.data.size() == text.size() + 2)
        return readAt<u16>(record.data, 0);
      id = std::max<u16>(id, record.id == Format ? readAt<u16>(record.data, 0) + 1 : 0);
    }
    addGlobal({Format, bytesOf(id) + text}, Font);
    return id;
  }

  uint32_t sharedString(Str text) {
    ++stringUses;
    auto [known, isNew] = stringIndices.try_emplace(std::string(text), stringCount);
    if (!isNew)
      return known->second;
    auto [bytes, length] = encodeString(text);
    if (newStrings.empty() || newStrings.back().data.size() + bytes.size() + 2 > largestRecord)
      newStrings.push_back({Continue});
    // A long one runs on, whole characters at a time, and each further record repeats its flags.
    constexpr size_t piece = largestRecord - 4;
    newStrings.back().data += bytesOf<u16>(length) + bytes.substr(0, 1 + piece);
    for (size_t at = 1 + piece; at < bytes.size(); at += piece)
      newStrings.push_back({Continue, bytes[0] + bytes.substr(at, piece)});
    return stringCount++;
  }

  Record recordOf(const Cell &cell, const std::string &place) {
    switch (cell.kind) {
    case Cell::Kind::Blank:
      return {Blank, place};
    case Cell::Kind::Text:
      return {SharedLabel, place + bytesOf(sharedString(cell.text))};
    case Cell::Kind::Boolean:
      return {BoolOrError, place + bytesOf<u8, u8>(cell.number != 0, 0)};
    case Cell::Kind::Formula:
      fail("formulas can be written to xlsx only");
    default:
      auto calendar = findRecord(book.globals, Date1904);
      bool from1904 = cell.kind == Cell::Kind::Date && calendar != book.globals.end() &&
                      readAt<u16>(calendar->data, 0) != 0;
      return {Number, place + bytesOf(cell.number - (from1904 ? serialOf1904 : 0))};
    }
  }

  Book book;
  size_t sheetIndex = 0;
  std::optional<Grid> grid;
  int64_t firstPushed = biff::mostRows;
  std::map<int64_t, Grid::Line> pushedLines;
  std::map<int64_t, size_t> columnWidths;
  std::unordered_map<std::string, uint32_t> stringIndices;
  Records newStrings;
  uint32_t stringCount = 0;
  uint32_t stringUses = 0;
};

} // namespace

std::unique_ptr<Editor> editXls(const std::string &path) { return std::make_unique<XlsEditor>(path); }

} // namespace ktrc::sheets
