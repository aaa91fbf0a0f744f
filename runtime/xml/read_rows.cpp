// Get data from XML: the operator `xml.read` for files, and built-ins for documents in fields.
#include "runtime/base/builtin.h"
#include "runtime/files/document_reader.h"
#include "runtime/xml/selection.h"

#include <mutex>

namespace ktrc::xml {
namespace {

std::unique_ptr<Selector> makeSelector(const Selection &selection) {
  std::unique_ptr<Selector> streamed = makeStreamSelector(selection);
  return streamed ? std::move(streamed) : makeTreeSelector(selection);
}

class XmlReader final : public DocumentReader {
public:
  using DocumentReader::DocumentReader;

  void open() override {
    selector = makeSelector(selection.emplace(settings, step.variables));
    if (std::string name = expanded("encoding"); !name.empty())
      encoding = Encoding::named(name);
  }

private:
  void openDocument(const std::string &path) override {
    selector->parser.open(std::make_unique<InputFile>(path), encoding);
    selector->start();
  }
  bool readRow(Arena &arena, Value *cells) override { return selector->next(arena, cells); }

  Encoding encoding = Encoding::utf8();
  std::optional<Selection> selection;
  std::unique_ptr<Selector> selector;
};

/// Lends each thread a selector of its own.
struct Query {
  Query(const Attr &settings, const Variables &variables) : selection(settings, variables) {}

  std::unique_ptr<Selector> borrow() {
    std::lock_guard lock(mutex);
    if (idle.empty())
      return makeSelector(selection);
    std::unique_ptr<Selector> selector = std::move(idle.back());
    idle.pop_back();
    return selector;
  }

  void giveBack(std::unique_ptr<Selector> selector) {
    std::lock_guard lock(mutex);
    idle.push_back(std::move(selector));
  }

  const Selection selection;
  std::mutex mutex;
  std::vector<std::unique_ptr<Selector>> idle;
};

Query &makeQuery(Context &context, const StepRun &step, const Attr &settings) {
  return context.arena.make<Query>(settings, step.variables);
}

CellTable &selectRows(Context &context, Query &query, std::optional<Str> document) {
  if (!document)
    fail("the field that should hold XML is null");
  auto &table = context.arena.make<CellTable>(query.selection.fields.size());
  std::unique_ptr<Selector> selector = query.borrow();
  selector->parser.open(*document);
  selector->start();
  while (selector->next(context.arena, table.reserveRow(context.arena)))
    ++table.rows;
  query.giveBack(std::move(selector));
  return table;
}

} // namespace

KTRC_OPERATOR(xml_read, XmlReader);
KTRC_BUILTIN(xml_query, makeQuery, Reads);
KTRC_BUILTIN(xml_select, selectRows, Reads);

} // namespace ktrc::xml
