// `ktrc preview`: runs what feeds one step, changing nothing, and prints the step's first rows.
#include "runtime/database/connection.h"
#include "runtime/engine/operator.h"
#include "tools/ktrc/commands.h"
#include "tools/ktrc/load.h"
#include "tools/ktrc/trial/confinement.h"

#include <fmt/format.h>

#include <algorithm>

namespace ktrc::tool {
namespace {

using Line = std::vector<std::string>;

/// The names, the types, and then the rows. A step with several targets or copies has a collector for each.
std::vector<Line> table;
constexpr size_t headingLines = 2;
size_t wantedRows = 0;

/// Control characters would break the table, or command the terminal.
std::string printable(std::string_view text) {
  std::string shown;
  for (char byte : text)
    if (auto code = static_cast<unsigned char>(byte); code < ' ' || code == 0x7F)
      shown += byte == '\n'   ? "\\n"
               : byte == '\r' ? "\\r"
               : byte == '\t' ? "\\t"
                              : fmt::format("\\x{:02X}", code);
    else
      shown += byte;
  return shown;
}

class Collector final : public Operator {
public:
  using Operator::Operator;

  void open() override {
    if (!table.empty())
      return;
    table.resize(headingLines);
    for (const Attr &field : settings["fields"].items()) {
      table[0].push_back(printable(field["name"].text()));
      table[1].push_back(field["type"].text());
    }
  }

  Order order() const override { return Order::Exclusive; }

  void consume(Work &, size_t, const Batch &rows) override {
    for (size_t i = 0; i < rows.size; ++i) {
      Line &line = table.emplace_back();
      for (const Value &cell : std::span(rows.row(i), rows.width))
        line.push_back(cell.isNull() ? "<null>" : printable(cell.text()));
      if (table.size() == headingLines + wantedRows)
        throw Error("", Severity::Stop);
    }
  }
};

/// Padding counts terminal columns, so the shortest padded form tells how many the text takes.
size_t columnsOf(const std::string &text) {
  size_t room = 2 * text.size();
  return room - (fmt::formatted_size("{:{}}", text, room) - text.size());
}

void printTable() {
  std::vector<size_t> widths(table.front().size());
  for (const Line &line : table)
    for (size_t i = 0; i < std::min(line.size(), widths.size()); ++i)
      widths[i] = std::max(widths[i], columnsOf(line[i]));
  Line &rule = *table.emplace(table.begin() + headingLines);
  for (size_t width : widths)
    rule.emplace_back(width, '-');
  for (Line &line : table) {
    for (size_t i = 0; i + 1 < std::min(line.size(), widths.size()); ++i)
      line[i] = fmt::format("{:{}}", line[i], widths[i]);
    fmt::print("{}\n", fmt::join(line, " | "));
  }
}

} // namespace

KTRC_OPERATOR(preview_collect, Collector);

int preview(const Options &options) {
  std::optional<ir::Module> module = loadModule(options);
  if (!module)
    return 1;
  if (module->documents.front().isJob)
    fail("only the steps of a transformation have rows to preview");
  for (ir::Document &document : module->documents)
    document.settings.set("logTables", {});
  wantedRows = options.previewRows;
  db::connectsReadOnly = true;
  forbidWritingAndPrograms();
  Options quiet = options;
  quiet.runArguments.insert(quiet.runArguments.begin(), "-level=Error");
  int exitCode = interpret(quiet, *module);
  if (!table.empty())
    printTable();
  return exitCode;
}

} // namespace ktrc::tool
