// OpenDocument. All sheets lie in one part, which is streamed up to the one that is wanted.
//
// As in Kettle, a date loses its time of day, and the paragraphs of a cell are joined with nothing between.
#include "runtime/base/split.h"
#include "runtime/base/text_builder.h"
#include "runtime/sheets/package.h"
#include "runtime/sheets/workbook.h"
#include "runtime/time/civil.h"

#include <algorithm>

namespace ktrc::sheets {
namespace {

using xml::Event;

constexpr double secondsPerDay = 86400;

class OdsWorkbook final : public Workbook {
public:
  explicit OdsWorkbook(Package source) : package(std::move(source)) {
    package.parse("content.xml", parser);
    while (findTable()) {
      sheetNames.emplace_back(attributeOf(parser, "name"));
      parser.skipElement();
    }
  }

  void openSheet(size_t index) override {
    package.parse("content.xml", parser);
    for (size_t passed = 0; findTable() && passed < index; ++passed)
      parser.skipElement();
    tableDepth = parser.depth();
    nextRow = repeats = 0;
  }

  /// A sheet ends with a million repeats of a blank row, so blank rows do not count as stored.
  bool readRow(SheetRow &row) override {
    while (repeats == 0) {
      Event event = parser.next();
      if (parser.depth() < tableDepth)
        return false;
      if (event != Event::Start || xml::localPart(parser.name) != "table-row")
        continue;
      repeats = countOf("number-rows-repeated", mostRows);
      readCells();
      if (current.cells.empty())
        nextRow += std::exchange(repeats, 0);
    }
    if (nextRow >= mostRows)
      parser.failHere("the sheet has too many rows");
    --repeats;
    row = current;
    row.index = nextRow++;
    return true;
  }

private:
  bool findTable() {
    for (Event event; (event = parser.next()) != Event::Done;)
      if (event == Event::Start && xml::localPart(parser.name) == "table")
        return true;
    return false;
  }

  int64_t countOf(Str attribute, int64_t most) const {
    return std::clamp<int64_t>(integerIn(attributeOf(parser, attribute), 1), 1, most);
  }

  void readCells() {
    rowBytes.reset();
    current = {nextRow};
    int64_t column = 0;
    for (Event event; (event = parser.next()) != Event::End;) {
      if (event != Event::Start)
        continue;
      int64_t count = countOf("number-columns-repeated", mostColumns);
      Cell cell = readCell();
      for (int64_t i = 0; i < count && cell.kind != Cell::Kind::Blank; ++i)
        current.put(column + i, cell);
      column += count;
    }
  }

  /// Takes hours, minutes and seconds.
  double dayFraction(std::span<const Str> parts) {
    double seconds = 0;
    for (size_t i = 0; i < 3; ++i)
      seconds = seconds * 60 + (i < parts.size() ? numberIn(parser, parts[i]) : 0);
    return seconds / secondsPerDay;
  }

  double serialOf(Str date) {
    std::vector<Str> parts = splitAtAny(date, "-T:Z");
    auto part = [&](size_t i) { return static_cast<int32_t>(i < parts.size() ? integerIn(parts[i]) : 0); };
    if (part(0) < 1 || part(0) > 9999 || part(1) < 1 || part(1) > 12 || parts.size() < 3)
      parser.failHere("a cell's date is malformed");
    auto days = static_cast<double>(daysOf({part(0), part(1), part(2)}) + epochSerial);
    // Numbered as the other formats do, which have a 29th of February 1900.
    return days < 61 ? days - 1 : days;
  }

  Cell readCell() {
    Str type = attributeOf(parser, "value-type");
    Cell cell;
    if (type == "float" || type == "percentage" || type == "currency")
      cell = {Cell::Kind::Number, numberIn(parser, attributeOf(parser, "value"))};
    else if (type == "boolean")
      cell = {Cell::Kind::Boolean, attributeOf(parser, "boolean-value") == "true" ? 1.0 : 0.0};
    else if (type == "date")
      cell = {Cell::Kind::Date, serialOf(attributeOf(parser, "date-value"))};
    else if (type == "time")
      cell = {Cell::Kind::Date, dayFraction(splitAtAny(attributeOf(parser, "time-value"), "PTHMS"))};
    else if (type == "string")
      return {Cell::Kind::Text, 0, readParagraphs()};
    parser.skipElement();
    return cell;
  }

  Str readParagraphs() {
    constexpr int64_t mostBlanks = 32767;
    TextBuilder text = TextBuilder::start(rowBytes, 64);
    for (size_t depth = parser.depth(); parser.depth() >= depth;) {
      Event event = parser.next();
      Str name = event == Event::Start ? xml::localPart(parser.name) : "";
      if ((event == Event::Text || event == Event::CData) && parser.depth() > depth)
        text.append(rowBytes, parser.text);
      else if (name == "annotation")
        parser.skipElement();
      else if (name == "s")
        text.append(rowBytes, std::string(countOf("c", mostBlanks), ' '));
      else if (name == "tab" || name == "line-break")
        text.append(rowBytes, name == "tab" ? '\t' : '\n');
    }
    return text.finish(rowBytes);
  }

  Package package;
  xml::Parser parser;
  size_t tableDepth = 0;
  SheetRow current;
  Arena rowBytes;
  int64_t nextRow = 0;
  /// How often `current` is still to be given.
  int64_t repeats = 0;
};

} // namespace

std::unique_ptr<Workbook> openOds(Package package) {
  return std::make_unique<OdsWorkbook>(std::move(package));
}

} // namespace ktrc::sheets
