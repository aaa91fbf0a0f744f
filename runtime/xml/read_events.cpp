// XML input stream: the operator `xml.read_events` gives a row for each start, attribute, text and end.
//
// An input row starts with a file's name or, with `fromField`, with a document.
#include "runtime/base/environment.h"
#include "runtime/files/document_reader.h"
#include "runtime/io/path.h"
#include "runtime/text/trim.h"
#include "runtime/xml/event_columns.h"
#include "runtime/xml/parser.h"

namespace ktrc::xml {
namespace {

/// Java's XMLStreamConstants.
struct RowType {
  int64_t code;
  char name[16 + overread];
};

constexpr RowType startElement = {1, "START_ELEMENT"}, endElement = {2, "END_ELEMENT"},
                  characters = {4, "CHARACTERS"}, startDocument = {7, "START_DOCUMENT"},
                  endDocument = {8, "END_DOCUMENT"}, attribute = {10, "ATTRIBUTE"}, cdata = {12, "CDATA"},
                  declaration = {13, "NAMESPACE"};

class EventReader final : public DocumentReader {
public:
  using DocumentReader::DocumentReader;

  void open() override {
    encoding = Encoding::named(expanded("encoding"));
    rowsToSkip = atoll(expanded("skip").c_str());
    lastRow = atoll(expanded("last").c_str());
    for (const Attr &column : settings["columns"].items())
      wantsText |= columns.emplace_back(static_cast<EventColumn>(column.integer())) == EventColumn::Value;
  }

  void consume(Work &work, size_t port, const Batch &rows) override {
    if (!settings["fromField"].flag())
      return DocumentReader::consume(work, port, rows);
    Batch &out = work.output();
    for (size_t i = 0; i < rows.size && !isPastLimit; ++i) {
      work.context.origin = rows.origins[i];
      parser.open(rows.row(i)->text());
      restart();
      while (advance()) {
        Value *cells = out.append(rows.origins[i]);
        describe(work.context.arena, cells);
        carry(cells, 0, rows.row(i), 0);
        if (out.size > 4 * environment.batchRows)
          work.morsel.flush();
      }
    }
    work.count(Counter::Input, std::exchange(events, 0));
  }

  bool produce(Work &work) override {
    bool hasMore = !isPastLimit && DocumentReader::produce(work);
    work.count(Counter::Input, std::exchange(events, 0));
    return hasMore;
  }

private:
  struct Row {
    const RowType *type;
    std::optional<Str> name;
    std::optional<Str> value;
  };

  struct Level {
    int64_t id;
    /// Where its name starts in `path`.
    size_t nameStart;
  };

  void openDocument(const std::string &name) override {
    std::string file = localPath(fileName.emplace(name));
    parser.open(std::make_unique<InputFile>(file), encoding);
    if (settings["add_to_result"].flag())
      step.scope->addResultFile(file, step.name, "File was read by an input step");
    restart();
  }

  bool readRow(Arena &arena, Value *cells) override { return advance() && (describe(arena, cells), true); }

  void restart() {
    rowNumber = lastId = nextRow = 0;
    levels.assign(1, {0, 1});
    path.clear();
    pending.assign(1, {&startDocument});
    ++events;
  }

  /// Moves to the next row that is not skipped.
  bool advance() {
    do {
      while (nextRow == pending.size())
        if (!readEvent())
          return false;
      ++nextRow;
    } while (++rowNumber <= rowsToSkip);
    return true;
  }

  /// Finds the rows of the next event. As in Kettle, the limit is checked only between events, and not after
  /// the end of an element.
  bool readEvent() {
    const RowType *last = pending.empty() ? nullptr : pending.back().type;
    isPastLimit = last && last != &endElement && lastRow > 0 && rowNumber >= lastRow;
    if (isPastLimit || last == &endDocument)
      return false;
    if (last == &endElement) {
      path.resize(levels.back().nameStart - 1);
      levels.pop_back();
    }
    pending.clear();
    nextRow = 0;
    Event event = parser.next();
    events += event != Event::Declaration;
    if (event == Event::Start) {
      enterElement();
    } else if (event == Event::End) {
      pending.push_back({&endElement, elementName()});
    } else if (event == Event::Done) {
      pending.push_back({&endDocument});
    } else if (wantsText && (event == Event::Text || event == Event::CData)) {
      if (Str text = trims ? trimBoth(parser.text) : parser.text; !text.empty())
        pending.push_back({event == Event::Text ? &characters : &cdata, elementName(), text});
    }
    return true;
  }

  Str shown(Str name) const { return showsNamespaces ? name : localPart(name); }
  Str elementName() const { return Str(path).substr(levels.back().nameStart); }

  void enterElement() {
    levels.push_back({++lastId, path.size() + 1});
    (path += '/') += shown(parser.name);
    pending.push_back({&startElement, elementName()});
    for (const Attribute &each : parser.attributes)
      if (std::optional<Str> prefix = declaredPrefix(each.name); prefix && showsNamespaces)
        pending.push_back({&declaration, prefix, each.value});
    for (const Attribute &each : parser.attributes)
      if (!declaredPrefix(each.name))
        pending.push_back({&attribute, shown(each.name), each.value});
  }

  void describe(Arena &arena, Value *cells) {
    for (EventColumn column : columns)
      *cells++ = cell(arena, pending[nextRow - 1], column);
  }

  Value cell(Arena &arena, const Row &row, EventColumn column) {
    auto text = [&](std::optional<Str> value) { return value ? Value::ofText(arena.copy(*value)) : Value(); };
    const bool hasParent = levels.size() > 1;
    switch (column) {
    case EventColumn::FileName:
      return text(fileName);
    case EventColumn::RowNumber:
      return Value::ofInteger(rowNumber);
    case EventColumn::TypeCode:
      return Value::ofInteger(row.type->code);
    case EventColumn::TypeName:
      return Value::ofText(row.type->name);
    case EventColumn::Line:
      return Value::ofInteger(parser.position().line);
    case EventColumn::Column:
      return Value::ofInteger(parser.position().column);
    case EventColumn::ElementId:
      return Value::ofInteger(levels.back().id);
    case EventColumn::ParentId:
      return hasParent ? Value::ofInteger(levels.end()[-2].id) : Value();
    case EventColumn::Level:
      return Value::ofInteger(std::ssize(levels) - 1);
    case EventColumn::Path:
      return text(path);
    case EventColumn::ParentPath:
      return hasParent ? text(Str(path).substr(0, levels.back().nameStart - 1)) : Value();
    case EventColumn::Name:
      return text(row.name);
    case EventColumn::Value:
      return text(row.value);
    }
  }

  const bool trims = settings["trim"].flag();
  const bool showsNamespaces = settings["namespaces"].flag();
  Encoding encoding = Encoding::utf8();
  std::vector<EventColumn> columns;
  bool wantsText = false;
  int64_t rowsToSkip = 0;
  int64_t lastRow = 0;

  Parser parser;
  std::optional<std::string> fileName;
  /// The rows of the current event.
  std::vector<Row> pending;
  size_t nextRow = 0;
  std::vector<Level> levels;
  std::string path;
  int64_t rowNumber = 0;
  int64_t lastId = 0;
  /// Those not yet counted as input.
  int64_t events = 0;
  bool isPastLimit = false;
};

} // namespace

KTRC_OPERATOR(xml_read_events, EventReader);

} // namespace ktrc::xml
