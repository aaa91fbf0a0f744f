// Edits an xlsx workbook. New rows are streamed, with their text inline, between the rows that the sheet had.
#include "runtime/base/error.h"
#include "runtime/sheets/editor.h"
#include "runtime/sheets/references.h"
#include "runtime/sheets/xlsx_parts.h"
#include "runtime/text/wtf8.h"

#include <charconv>
#include <cmath>

namespace ktrc::sheets {
namespace {

using pugi::xml_node;

void appendEscaped(std::string &out, Str text) {
  for (size_t at = 0; at < text.size();) {
    size_t start = at;
    char32_t c = nextCodePoint(text, at);
    if (c == '<' || c == '&' || c == '>')
      out += c == '<' ? "&lt;" : c == '&' ? "&amp;" : "&gt;";
    else if ((c < ' ' && c != '\n' && c != '\t') || isSurrogate(c) || (c | 1) == 0xFFFF ||
             (c == '_' && text.substr(at).starts_with('x') && at + 5 < text.size() && text[at + 5] == '_'))
      out += fmt::format("_x{:04X}_", static_cast<uint32_t>(c));
    else
      out.append(&text[start], at - start);
  }
}

template <class T>
void appendNumber(std::string &out, T number) {
  char digits[32];
  out.append(digits, std::to_chars(digits, digits + sizeof digits, number).ptr);
}

/// A sheet's stored rows and cells by their indices, which the file may leave implicit.
struct StoredRow {
  xml_node element;
  std::map<int64_t, xml_node> cells;
};

std::map<int64_t, StoredRow> rowsOf(xml_node sheet) {
  std::map<int64_t, StoredRow> rows;
  int64_t index = -1;
  for (xml_node element : sheet.child("sheetData").children("row")) {
    index = element.attribute("r").as_llong(index + 2) - 1;
    StoredRow &row = rows[index] = {element};
    int64_t column = -1;
    for (xml_node cell : element.children("c")) {
      column = parsePosition(cell.attribute("r").value()).value_or(Position{0, column + 1}).column;
      row.cells[column] = cell;
    }
  }
  return rows;
}

void shiftWithin(xml_node element, const RowShift &shift, bool isInSheet) {
  Str name = element.name();
  if (name == "f" || name.starts_with("formula") || name == "definedName")
    element.text() = shiftReferences(element.text().get(), shift, isInSheet).c_str();
  for (const char *key : {"ref", "sqref"})
    if (pugi::xml_attribute range = element.attribute(key); range && isInSheet)
      range = shiftReferences(range.value(), shift, true).c_str();
  for (xml_node inner : element.children())
    shiftWithin(inner, shift, isInSheet);
}

class XlsxEditor final : public Editor {
public:
  explicit XlsxEditor(const std::string &path) : parts(path) {
    for (xml_node sheet : parts.workbook().child("sheets").children("sheet"))
      sheets.push_back(sheet);
    countsFrom1904 = parts.workbook().child("workbookPr").attribute("date1904").as_bool();
    // Stored results may depend on cells that change.
    attribute(child(parts.workbook(), "calcPr", " sheets functionGroups externalReferences definedNames "),
              "fullCalcOnLoad") = 1;
  }

  std::vector<std::string> sheetNames() const override {
    std::vector<std::string> names;
    for (xml_node sheet : sheets)
      names.emplace_back(sheet.attribute("name").value());
    return names;
  }

  void replaceSheet(size_t index, const std::string &name, std::optional<size_t> original) override {
    xml_node content = original ? contentOf(*original) : xml_node();
    if (content.find_node(
            [](xml_node each) { return each.attribute("r:id") && Str(each.name()) != "pageSetup"; }))
      fail("the sheet {} holds pictures, tables, links or comments, so it cannot be copied",
           sheetNames()[*original]);
    if (index == sheets.size()) {
      int highest = 0;
      for (xml_node sheet : sheets)
        highest = std::max(highest, sheet.attribute("sheetId").as_int());
      attribute(sheets.emplace_back(parts.workbook().child("sheets").append_child("sheet")), "sheetId") =
          highest + 1;
    }
    attribute(sheets[index], "name") = name.c_str();
    sheets[index].remove_attribute("state");
    parts.setSheet(sheets[index], content);
    contentOf(index).child("pageSetup").remove_attribute("r:id");
    contentOf(index).child("sheetViews").child("sheetView").remove_attribute("tabSelected");
  }

  void invalidateResults() override {
    for (size_t i = 0; i < sheets.size(); ++i)
      for (xml_node row : contentOf(i).child("sheetData"))
        for (xml_node cell : row)
          if (cell.child("f"))
            cell.remove_child("v");
  }

  void hideSheet(size_t index) override { attribute(sheets[index], "state") = "hidden"; }

  void activateSheet(size_t index) override {
    xml_node views =
        child(parts.workbook(), "bookViews",
              " fileVersion fileSharing workbookPr mc:AlternateContent xr:revisionPtr workbookProtection ");
    pugi::xml_attribute active = attribute(child(views, "workbookView", ""), "activeTab");
    // Sheets that stay selected together would be edited together.
    if (active.as_ullong() != index && active.as_ullong() < sheets.size())
      contentOf(active.as_ullong()).child("sheetViews").child("sheetView").remove_attribute("tabSelected");
    active = index;
  }

  std::optional<StyleId> styleAt(size_t sheet, Position position) override {
    xml_node cell = rowsOf(contentOf(sheet))[position.row].cells[position.column];
    return cell ? std::optional<StyleId>(cell.attribute("s").as_llong()) : std::nullopt;
  }

  StyleId deriveStyle(std::optional<StyleId> base, const std::string &format, const Look *) override {
    xml_node formats = child(parts.styles(), "numFmts", ""), list = parts.styles().child("cellXfs");
    xml_node code = formats.find_child_by_attribute("formatCode", format.c_str());
    if (!code) {
      int id = 164;
      for (xml_node other : formats)
        id = std::max(id, other.attribute("numFmtId").as_int() + 1);
      attribute(code = formats.append_child("numFmt"), "numFmtId") = id;
      attribute(code, "formatCode") = format.c_str();
    }
    std::vector<xml_node> styles(list.children("xf").begin(), list.children("xf").end());
    xml_node derived = list.append_copy(styles.at(base.value_or(0)));
    attribute(derived, "numFmtId") = code.attribute("numFmtId").value();
    attribute(derived, "applyNumberFormat") = 1;
    formats.remove_attribute("count");
    list.remove_attribute("count");
    for (size_t i = 0; i < styles.size(); ++i)
      if (xmlOf(styles[i]) == xmlOf(derived) && list.remove_child(derived))
        return static_cast<StyleId>(i);
    return static_cast<StyleId>(styles.size());
  }

  int64_t openSheet(size_t index) override {
    sheetIndex = index;
    stored = rowsOf(contentOf(index));
    contentOf(index).remove_child("dimension");
    return stored.empty() ? 0 : stored.rbegin()->first + 1;
  }

  void pushDownFrom(int64_t row) override {
    if (stored.lower_bound(row) != stored.end())
      firstPushed = row;
  }

  void protectSheet(uint16_t passwordHash) override {
    xml_node protection = child(contentOf(sheetIndex), "sheetProtection", " sheetData sheetCalcPr ");
    attribute(protection, "sheet") = 1;
    if (passwordHash != 0)
      attribute(protection, "password") = fmt::format("{:04X}", passwordHash).c_str();
  }

  void setWidths(int64_t firstColumn, std::span<const size_t> widths) override {
    firstSizedColumn = firstColumn;
    columnWidths.assign(widths.begin(), widths.end());
  }

  bool hasCell(Position position) const override {
    auto row = position.row < firstPushed ? stored.find(position.row) : stored.end();
    return row != stored.end() && row->second.cells.contains(position.column);
  }

  void writeRow(Position start, std::span<const StyledCell> cells, int64_t) override {
    constexpr size_t flushSize = size_t{1} << 20;
    if (start.column + static_cast<int64_t>(cells.size()) > mostColumns)
      fail("an xlsx sheet holds at most {} columns", mostColumns);
    // What comes before pushed rows may refer to them, and so waits until their distance is known.
    bool waits = firstPushed < mostRows;
    auto row = start.row < firstPushed ? stored.find(start.row) : stored.end();
    if (!waits)
      moveStoredRows(pending, start.row, 0);
    if (row != stored.end() || (waits && start.row < firstPushed))
      return mergeInto(stored[start.row], start, cells);
    std::string number = std::to_string(checkRow(start.row) + 1);
    pending.append("<row r=\"").append(number).append("\">");
    for (int64_t column = start.column; const StyledCell &cell : cells)
      appendCell(pending, column++, number, cell);
    pending += "</row>";
    if (!waits && pending.size() >= flushSize)
      flush();
  }

  void save(OutputFile &file, int64_t pushed) override {
    if (firstPushed < mostRows) {
      RowShift shift{sheetNames()[sheetIndex], firstPushed, pushed};
      shiftWithin(parts.workbook().child("definedNames"), shift, false);
      for (size_t i = 0; i < sheets.size(); ++i)
        shiftWithin(contentOf(i), shift, i == sheetIndex);
      std::string above;
      moveStoredRows(above, firstPushed, 0);
      pending.insert(0, above);
    }
    moveStoredRows(pending, mostRows, firstPushed < mostRows ? pushed : 0);
    flush();
    xml_node content = contentOf(sheetIndex);
    zip.write("</sheetData>");
    for (xml_node after = content.child("sheetData").next_sibling(); after; after = after.next_sibling())
      zip.write(xmlOf(after));
    zip.write("</worksheet>");
    parts.writeOthers(zip, parts.partOfSheet(sheets[sheetIndex]));
    zip.finish(file);
  }

private:
  xml_node contentOf(size_t index) { return parts.tree(parts.partOfSheet(sheets[index])); }

  static int64_t checkRow(int64_t row) {
    if (row >= mostRows)
      fail("an xlsx sheet holds at most {} rows; split the file", mostRows);
    return row;
  }

  void appendCell(std::string &out, int64_t column, Str rowNumber, const StyledCell &styled) {
    const auto &[cell, style] = styled;
    while (columnNames.size() <= static_cast<size_t>(column))
      columnNames.push_back(columnName(static_cast<int64_t>(columnNames.size())));
    out.append("<c r=\"").append(columnNames[column]).append(rowNumber);
    if (style)
      appendNumber(out += "\" s=\"", *style);
    if (cell.kind == Cell::Kind::Blank) {
      out += "\"/>";
    } else if (cell.kind == Cell::Kind::Formula) {
      appendEscaped(out += "\"><f>", cell.text.substr(cell.text.starts_with('=')));
      out += "</f></c>";
    } else if (cell.kind == Cell::Kind::Text) {
      bool hasOuterBlanks =
          !cell.text.empty() && (xml::isSpace(cell.text.front()) || xml::isSpace(cell.text.back()));
      appendEscaped(out += hasOuterBlanks ? R"(" t="inlineStr"><is><t xml:space="preserve">)"
                                          : R"(" t="inlineStr"><is><t>)",
                    cell.text);
      out += "</t></is></c>";
    } else if (!std::isfinite(cell.number)) {
      out += std::isnan(cell.number) ? R"(" t="e"><v>#NUM!</v></c>)" : R"(" t="e"><v>#DIV/0!</v></c>)";
    } else {
      appendNumber(out += cell.kind == Cell::Kind::Boolean ? R"(" t="b"><v>)" : "\"><v>",
                   cell.number - (cell.kind == Cell::Kind::Date && countsFrom1904 ? serialOf1904 : 0));
      out += "</v></c>";
    }
  }

  void mergeInto(StoredRow &row, Position start, std::span<const StyledCell> cells) {
    if (!row.element)
      row.element = contentOf(sheetIndex).child("sheetData").append_child("row");
    for (int64_t column = start.column; StyledCell styled : cells) {
      xml_node &cell = row.cells[column++];
      if (!styled.style && cell.attribute("s"))
        styled.style = cell.attribute("s").as_llong();
      if (styled.cell.kind != Cell::Kind::Blank || !cell) {
        std::string text;
        appendCell(text, column - 1, "1", styled);
        row.element.append_buffer(text.data(), text.size(),
                                  pugi::parse_default | pugi::parse_ws_pcdata_single);
        cell = row.element.last_child();
      } else if (styled.style) {
        attribute(cell, "s") = *styled.style;
      }
    }
  }

  /// Writes, and forgets, the stored rows above `end`.
  void moveStoredRows(std::string &out, int64_t end, int64_t distance) {
    for (; !stored.empty() && stored.begin()->first < end; stored.erase(stored.begin())) {
      auto &[element, cells] = stored.begin()->second;
      std::string number = std::to_string(checkRow(stored.begin()->first + distance) + 1);
      pugi::xml_document copy;
      xml_node row = copy.append_child("row");
      for (pugi::xml_attribute each : element.attributes())
        row.append_copy(each);
      attribute(row, "r") = number.c_str();
      row.remove_attribute("spans");
      for (auto [column, cell] : cells)
        attribute(row.append_copy(cell), "r") = (columnName(column) + number).c_str();
      out += xmlOf(row);
    }
  }

  void startSheet() {
    xml_node content = contentOf(sheetIndex);
    // A template's own widths stay.
    if (!columnWidths.empty() && !content.child("cols")) {
      xml_node columns = content.insert_child_before("cols", content.child("sheetData"));
      for (int64_t number = firstSizedColumn + 1; size_t width : columnWidths) {
        std::string text = fmt::format(R"(<col min="{0}" max="{0}" width="{1}" customWidth="1"/>)", number++,
                                       std::min<size_t>(width, 255));
        columns.append_buffer(text.data(), text.size());
      }
    }
    pugi::xml_document head;
    xml_node root = head.append_child("worksheet");
    for (pugi::xml_attribute each : content.attributes())
      root.append_copy(each);
    for (xml_node before = content.first_child(); before && before != content.child("sheetData");
         before = before.next_sibling())
      root.append_copy(before);
    root.append_child("sheetData");
    std::string text = xmlOf(root);
    zip.startPart(parts.partOfSheet(sheets[sheetIndex]));
    zip.write(text.substr(0, text.rfind("<sheetData")) + "<sheetData>");
  }

  void flush() {
    if (!std::exchange(hasStarted, true))
      startSheet();
    zip.write(pending);
    pending.clear();
  }

  XlsxParts parts;
  ZipWriter zip;
  std::vector<xml_node> sheets;
  bool countsFrom1904 = false;
  size_t sheetIndex = 0;
  std::map<int64_t, StoredRow> stored;
  int64_t firstPushed = mostRows;
  int64_t firstSizedColumn = 0;
  std::vector<size_t> columnWidths;
  std::vector<std::string> columnNames;
  /// Rows that are yet to be packed.
  std::string pending;
  bool hasStarted = false;
};

} // namespace

std::unique_ptr<Editor> editXlsx(const std::string &path) { return std::make_unique<XlsxEditor>(path); }

} // namespace ktrc::sheets
