// The operator `sheets.write`, behind both Excel writers. A row holds one packed cell for each column.
#include "runtime/base/ascii.h"
#include "runtime/engine/operator.h"
#include "runtime/io/path.h"
#include "runtime/io/time_stamp.h"
#include "runtime/secrets/secrets.h"
#include "runtime/sheets/editor.h"
#include "runtime/text/wtf8.h"

#include <algorithm>
#include <deque>

namespace ktrc::sheets {
namespace {

/// The 16 bits that a protected sheet keeps of its password. Zero for none.
constexpr uint16_t passwordHash(std::string_view password) {
  auto rotated = [](unsigned bits) { return (bits >> 14 & 1) | (bits << 1 & 0x7FFF); };
  unsigned hash = 0;
  for (auto byte = password.rbegin(); byte != password.rend(); ++byte)
    hash = rotated(hash) ^ static_cast<unsigned char>(*byte);
  return password.empty() ? 0 : static_cast<uint16_t>(rotated(hash) ^ password.size() ^ 0xCE4B);
}

class SheetWriter final : public Operator {
public:
  using Operator::Operator;

  void open() override {
    if (settings["opensAtStart"].flag())
      openFile(false);
  }

  Order order() const override { return Order::Exclusive; }

  void consume(Work &work, size_t, const Batch &rows) override {
    for (size_t i = 0; i < rows.size; ++i, ++rowCount) {
      work.context.origin = rows.origins[i];
      if (splitEvery > 0 && rowCount > 0 && rowCount % splitEvery == 0)
        closeFile();
      if (!editor)
        openFile(true);
      if (std::exchange(owesHeader, false))
        writeTitles();
      for (size_t column = 0; column < columns.size(); ++column) {
        Cell cell = Cell::unpack(rows.row(i)[column]);
        cells[column] = {cell.kind == Cell::Kind::Blank && writesNullAsText ? Cell{Cell::Kind::Text} : cell,
                         rowStyles[column]};
      }
      writeLine(0);
    }
    work.count(Counter::Output, rows.size);
  }

  bool produce(Work &) override {
    if (rowCount == 0 && !editor && !settings["waitsForRow"].flag())
      openFile(false);
    // A later step may go on with the workbook.
    if (editor)
      closeFile();
    return false;
  }

  void close(Outcome outcome) override {
    if (outcome == Outcome::Discard)
      return;
    if (editor)
      closeFile();
    for (OutputFile &file : std::exchange(files, {}))
      file.publish();
  }

private:
  std::string nextPath() const {
    std::string extension = expanded("extension");
    return localPath(fmt::format("{}{}{}{}{}", expanded("name"), timeStamp(settings["timeMask"].text()),
                                 settings["addsCopyNumber"].flag() ? fmt::format("_{}", step.copy) : "",
                                 settings["splitEvery"].integer() > 0 ? fmt::format("_{}", files.size()) : "",
                                 extension.empty() ? "" : "." + extension));
  }

  std::optional<size_t> findSheet(Str name) const {
    std::vector<std::string> names = editor->sheetNames();
    auto found = std::ranges::find_if(names, [&](Str other) { return equalsIgnoringAsciiCase(name, other); });
    return found == names.end() ? std::nullopt : std::optional<size_t>(found - names.begin());
  }

  /// Gives its index, and whether it was there.
  std::pair<size_t, bool> prepareSheet(bool hasTemplate) {
    std::string name = expanded("sheet"), model = expanded("templateSheet");
    if (name.empty() || utf16Length(texts.copy(name)) > 31 || name.find_first_of("/\\?*[]:") != name.npos)
      fail("'{}' cannot name a sheet: that takes 1 to 31 characters, and none of / \\ ? * [ ] :", name);
    std::optional<size_t> existing = findSheet(name),
                          original = model.empty() ? std::nullopt : findSheet(model);
    if (existing && !settings["replacesSheet"].flag())
      return {*existing, true};
    if (!model.empty() && !original)
      fail("the workbook has no sheet '{}' to use as a template", model);
    size_t index = existing.value_or(editor->sheetNames().size());
    editor->replaceSheet(index, name, hasTemplate && settings["copiesFirstSheet"].flag() ? 0 : original);
    if (original && original != index && settings["hidesTemplateSheet"].flag())
      editor->hideSheet(*original);
    return {index, false};
  }

  Position positionOf(Str text) const {
    std::optional<Position> position = parsePosition(trimAscii(text));
    if (!position)
      fail("'{}' names no cell; write it like B7", text);
    return *position;
  }

  std::optional<StyleId> styleOf(size_t sheet, Str source, const std::string &format, const Attr &look) {
    std::optional<StyleId> base;
    if (size_t mark = source.rfind('!'); !source.empty()) {
      std::string other(source.substr(0, mark == Str::npos ? 0 : mark));
      std::erase(other, '\'');
      std::optional<size_t> holder = other.empty() ? sheet : findSheet(other);
      base = holder ? editor->styleAt(*holder, positionOf(source.substr(mark + 1))) : std::nullopt;
    }
    if (!look.isSet())
      return format.empty() ? base : editor->deriveStyle(base, format, nullptr);
    Look chosen{look["font"].text(),          number(look["size"], 10),    look["bold"].flag(),
                look["italic"].flag(),        look["underline"].integer(), look["colour"].integer(),
                look["background"].integer(), look["alignment"].integer(), look["rotation"].integer()};
    return editor->deriveStyle(base, format, &chosen);
  }

  int64_t number(const Attr &setting, int64_t fallback) const {
    std::string text = step.variables.expand(setting.text());
    return text.empty() ? fallback : std::atoll(text.c_str());
  }

  void openFile(bool hasRow) {
    std::string path = nextPath(), model = expanded("template");
    bool isXlsx = !settings["alwaysXls"].flag() && equalsIgnoringAsciiCase(expanded("extension"), "xlsx");
    if (settings["createsFolder"].flag())
      createParentFolders(path);
    std::string previous = files.emplace_back(path).previousPath();
    bool isReused = settings["reusesFile"].flag() && pathExists(previous);
    editor = (isXlsx ? editXlsx : editXls)(isReused ? previous : model.empty() ? model : localPath(model));
    if (settings["addsToResult"].flag())
      step.scope->addResultFile(path, step.name);

    auto [sheet, sheetExisted] = prepareSheet(!model.empty());
    if (settings["activates"].flag() || editor->sheetNames().size() == 1)
      editor->activateSheet(sheet);
    if (settings["recalculates"].flag())
      editor->invalidateResults();
    titleStyles.clear();
    rowStyles.clear();
    for (const Attr &column : columns) {
      titleStyles.push_back(styleOf(sheet, column["titleStyle"].text(), "", settings["titleLook"]));
      rowStyles.push_back(
          styleOf(sheet, column["style"].text(), column["format"].text(), settings["rowLook"]));
    }
    int64_t rowsThere = editor->openSheet(sheet);
    if (const Attr &password = settings["password"]; password.isSet())
      editor->protectSheet(passwordHash(revealPassword(password.text(), step.variables)));

    bool continues = isReused && sheetExisted, appends = settings["appends"].flag();
    next = expanded("start").empty() ? Position() : positionOf(expanded("start"));
    if ((continues && appends) || settings["startsAtEnd"].flag())
      next.row = rowsThere;
    next.row = std::max<int64_t>(0, next.row + (continues ? settings["offset"].integer() : 0));
    firstRow = next.row;
    bool pushes = settings["pushes"].flag();
    if (pushes)
      editor->pushDownFrom(next.row);
    // Empty rows that are pushed in without appending end up below the new ones.
    gapBelow = continues && pushes && !appends ? settings["emptyRows"].integer() : 0;
    next.row += continues ? settings["emptyRows"].integer() - gapBelow : 0;
    widths.assign(columns.size(), 0);
    owesHeader = continues ? settings["headerWhenContinuing"].flag() : settings["header"].flag();
    // Without rows only the titles that the step declares are known.
    if (!hasRow && !settings["opensAtStart"].flag() && std::exchange(owesHeader, false) &&
        settings["declaresFields"].flag())
      writeTitles();
  }

  void writeTitles() {
    for (size_t i = 0; i < columns.size(); ++i)
      cells[i] = {{Cell::Kind::Text, 0, texts.copy(columns[i]["title"].text())}, titleStyles[i]};
    writeLine(number(settings["titleHeight"], 0));
    step.counters[Counter::Output] += settings["countsTitles"].flag();
  }

  void writeLine(int64_t height) {
    constexpr size_t longestText = 32767, widthOfNumber = 12;
    bool isWider = false;
    for (size_t i = 0; i < cells.size(); ++i) {
      auto &[cell, style] = cells[i];
      if (cell.text.size() > longestText && utf16Length(cell.text) > longestText)
        fail("field '{}' is longer than the {} characters that a cell can hold", columns[i]["title"].text(),
             longestText);
      if (keepsStyles && editor->hasCell({next.row, next.column + static_cast<int64_t>(i)}))
        style.reset();
      if (size_t width = !sizesColumns    ? 0
                         : cell.hasText() ? utf16Length(cell.text) + 1
                                          : std::max(widthOfNumber, columns[i]["format"].text().size() + 1);
          width > widths[i]) {
        widths[i] = width;
        isWider = true;
      }
    }
    if (isWider)
      editor->setWidths(next.column, widths);
    editor->writeRow(next, cells, height);
    ++next.row;
  }

  void closeFile() {
    if (settings["footer"].flag() && (rowCount > 0 || settings["declaresFields"].flag()))
      writeTitles();
    std::exchange(editor, nullptr)->save(files.back(), next.row - firstRow + gapBelow);
    files.back().finish();
  }

  const std::span<const Attr> columns = settings["columns"].items();
  const int64_t splitEvery = settings["appends"].flag() ? 0 : settings["splitEvery"].integer();
  const bool writesNullAsText = settings["nullAsText"].flag();
  const bool keepsStyles = settings["keepsStyles"].flag();
  const bool sizesColumns = settings["sizesColumns"].flag();

  std::unique_ptr<Editor> editor;
  std::deque<OutputFile> files;
  std::vector<std::optional<StyleId>> titleStyles;
  std::vector<std::optional<StyleId>> rowStyles;
  std::vector<StyledCell> cells{columns.size()};
  std::vector<size_t> widths;
  Arena texts;
  Position next;
  int64_t firstRow = 0;
  int64_t gapBelow = 0;
  int64_t rowCount = 0;
  bool owesHeader = false;
};

} // namespace

KTRC_OPERATOR(sheets_write, SheetWriter);

} // namespace ktrc::sheets
