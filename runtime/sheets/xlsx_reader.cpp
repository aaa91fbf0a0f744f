// Office Open XML. Sheets are streamed; only the shared strings are held.
#include "runtime/sheets/package.h"
#include "runtime/sheets/workbook.h"
#include "runtime/text/wtf8.h"

#include <charconv>

namespace ktrc::sheets {
namespace {

using xml::Event;

class XlsxWorkbook final : public Workbook {
public:
  explicit XlsxWorkbook(Package source) : package(std::move(source)) {
    std::string main = package.related("", "officeDocument");
    std::map<std::string, Package::Relation> relations = package.relationsOf(main);
    forEachElement(main, [&](Str name) {
      if (name == "workbookPr")
        countsFrom1904 = attributeOf(parser, "date1904") == "1" || attributeOf(parser, "date1904") == "true";
      if (name != "sheet")
        return;
      sheetNames.emplace_back(attributeOf(parser, "name"));
      sheetParts.push_back(relations[std::string(attributeOf(parser, "id"))].part);
    });
    if (std::string part = package.related(main, "styles"); !part.empty())
      readStyles(part);
    if (std::string part = package.related(main, "sharedStrings"); !part.empty())
      forEachElement(part, [&](Str name) {
        if (name == "si")
          sharedStrings.push_back(readText(sharedBytes));
      });
  }

  void openSheet(size_t index) override {
    package.parse(sheetParts[index], parser);
    lastRow = -1;
  }

  bool readRow(SheetRow &row) override {
    rowBytes.reset();
    for (Event event; (event = parser.next()) != Event::Start || xml::localPart(parser.name) != "row";)
      if (event == Event::Done)
        return false;
    row.index = integerIn(attributeOf(parser, "r"), lastRow + 2) - 1;
    if (row.index <= std::exchange(lastRow, row.index) || row.index >= mostRows)
      parser.failHere("a row's number is out of order or range");
    row.cells.clear();
    int64_t column = -1;
    for (Event event; (event = parser.next()) != Event::End;) {
      if (event != Event::Start)
        continue;
      if (xml::localPart(parser.name) != "c") {
        parser.skipElement();
        continue;
      }
      std::optional<Position> position = parsePosition(attributeOf(parser, "r"));
      column = position ? position->column : column + 1;
      row.put(column, readCell());
    }
    return true;
  }

private:
  template <class Visit>
  void forEachElement(const std::string &part, Visit visit) {
    package.parse(part, parser);
    for (Event event; (event = parser.next()) != Event::Done;)
      if (event == Event::Start)
        visit(xml::localPart(parser.name));
  }

  void readStyles(const std::string &part) {
    std::map<int64_t, std::string> codes;
    std::string section;
    forEachElement(part, [&](Str name) {
      int64_t id = integerIn(attributeOf(parser, "numFmtId"));
      if (parser.depth() == 2)
        section = name;
      else if (name == "numFmt" && section == "numFmts")
        codes[id] = attributeOf(parser, "formatCode");
      else if (name == "xf" && section == "cellXfs")
        isDateStyle.push_back(isDateFormat(id, codes[id]));
    });
  }

  /// `_x000D_` stands for a character that XML cannot hold.
  static Str withoutEscapes(Arena &arena, Str text) {
    constexpr size_t escapeSize = 7;
    size_t at = text.find("_x");
    if (at == Str::npos)
      return text;
    TextBuilder plain = TextBuilder::start(arena, text.size());
    for (; at != Str::npos; at = text.find("_x")) {
      uint16_t unit = 0;
      bool isEscape = at + escapeSize <= text.size() && text[at + 6] == '_' &&
                      std::from_chars(&text[at + 2], &text[at + 6], unit, 16).ptr == &text[at + 6];
      plain.append(arena, text.substr(0, isEscape ? at : at + 1));
      if (isEscape)
        appendCodePoint(arena, plain, unit);
      text.remove_prefix(at + (isEscape ? escapeSize : 1));
    }
    plain.append(arena, text);
    return plain.finish(arena);
  }

  /// The text in the `t` and `v` elements within the one that has just started, without phonetic hints.
  Str readText(Arena &arena) {
    TextBuilder text = TextBuilder::start(arena, 64);
    bool isInText = false;
    for (size_t depth = parser.depth(); parser.depth() >= depth;) {
      Event event = parser.next();
      if (event == Event::Start && xml::localPart(parser.name) == "rPh")
        parser.skipElement();
      else if (event == Event::Start || event == Event::End)
        isInText = event == Event::Start &&
                   (xml::localPart(parser.name) == "t" || xml::localPart(parser.name) == "v");
      else if (isInText && (event == Event::Text || event == Event::CData))
        text.append(arena, parser.text);
    }
    return withoutEscapes(arena, text.finish(arena));
  }

  Cell readCell() {
    std::string type(attributeOf(parser, "t"));
    auto style = static_cast<size_t>(integerIn(attributeOf(parser, "s")));
    Str text = readText(rowBytes);
    if (type == "str" || type == "inlineStr" || type == "d")
      return {Cell::Kind::Text, 0, text};
    if (text.empty() || type == "e")
      return {};
    if (type == "b")
      return {Cell::Kind::Boolean, text == "1" || text == "true" ? 1.0 : 0.0};
    if (type != "s")
      return Cell::numeric(numberIn(parser, text), style < isDateStyle.size() && isDateStyle[style],
                           countsFrom1904);
    auto index = static_cast<size_t>(integerIn(text, -1));
    if (index >= sharedStrings.size())
      parser.failHere("a cell names a shared string that does not exist");
    return {Cell::Kind::Text, 0, sharedStrings[index]};
  }

  Package package;
  xml::Parser parser;
  std::vector<std::string> sheetParts;
  std::vector<bool> isDateStyle;
  std::vector<Str> sharedStrings;
  Arena sharedBytes;
  Arena rowBytes;
  bool countsFrom1904 = false;
  int64_t lastRow = -1;
};

} // namespace

std::unique_ptr<Workbook> openXlsx(Package package) {
  return std::make_unique<XlsxWorkbook>(std::move(package));
}

} // namespace ktrc::sheets
