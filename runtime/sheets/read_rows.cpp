// The operator `sheets.read`. A row holds its packed cells, the sheet's name, a number that differs from
// sheet to sheet, and the row's number in the sheet.
#include "runtime/base/ascii.h"
#include "runtime/files/document_reader.h"
#include "runtime/sheets/workbook.h"

#include <algorithm>

namespace ktrc::sheets {
namespace {

class SheetReader final : public DocumentReader {
public:
  using DocumentReader::DocumentReader;

  std::string locate(Work &work, uint32_t origin) const override {
    std::string place = DocumentReader::locate(work, origin);
    const Value *row = origin < work.output().size ? work.output().row(origin) : nullptr;
    return !row ? place
                : fmt::format("{}, sheet {}, row {}", place.substr(0, place.rfind(", row ")),
                              row[width].text(), row[width + 2].integer);
  }

private:
  struct Selection {
    size_t sheet;
    Position start;
  };

  void openDocument(const std::string &path) override {
    book = Workbook::open(path);
    pending.clear();
    for (const Attr &wanted : settings["sheets"].items())
      for (size_t i = 0; i < book->sheetNames.size(); ++i)
        if (const std::string &name = wanted["name"].text();
            settings["all"].flag() || book->sheetNames[i] == name ||
            (settings["anyCase"].flag() && equalsIgnoringAsciiCase(book->sheetNames[i], name)))
          pending.insert(pending.begin(), {i, {wanted["row"].integer(), wanted["column"].integer()}});
    isInSheet = false;
  }

  /// Moves to the next row, stored or not. Returns false past the last one that is stored.
  bool advance() {
    ++rowIndex;
    while (stored.index < rowIndex)
      if (!book->readRow(stored))
        return false;
    return true;
  }

  bool readRow(Arena &arena, Value *cells) override {
    while (isInSheet || !pending.empty()) {
      if (!isInSheet) {
        current = pending.back();
        pending.pop_back();
        book->openSheet(current.sheet);
        rowIndex = current.start.row + settings["header"].flag() - 1;
        stored.index = -1;
        ++sheetCount;
      }
      if (!(isInSheet = advance()))
        continue;
      std::span<const Cell> found = stored.index == rowIndex ? stored.cells : std::span<const Cell>();
      bool isEmpty = std::ranges::all_of(found, &Cell::isEmpty);
      isInSheet = !(isEmpty && stopsAtEmptyRow);
      if (isEmpty && skipsEmptyRows)
        continue;
      for (size_t i = 0, column = current.start.column; i < width; ++i, ++column)
        cells[i] = column < found.size() ? found[column].pack(arena) : Value();
      cells[width] = Value::ofText(arena.copy(book->sheetNames[current.sheet]));
      cells[width + 1] = Value::ofInteger(sheetCount);
      cells[width + 2] = Value::ofInteger(rowIndex + 1);
      return true;
    }
    return false;
  }

  const size_t width = settings["cells"].integer() - 3;
  const bool skipsEmptyRows = settings["skipEmpty"].flag();
  const bool stopsAtEmptyRow = settings["stopAtEmpty"].flag();
  std::unique_ptr<Workbook> book;
  /// Last first.
  std::vector<Selection> pending;
  Selection current{};
  bool isInSheet = false;
  int64_t sheetCount = 0;
  int64_t rowIndex = 0;
  SheetRow stored;
};

} // namespace

KTRC_OPERATOR(sheets_read, SheetReader);

} // namespace ktrc::sheets
