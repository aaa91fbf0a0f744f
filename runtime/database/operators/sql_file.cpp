// Writes an INSERT for each row to a file. The operands are the text of the `columns`. It opens no
// connection.
#include "runtime/database/catalog.h"
#include "runtime/database/schemas.h"
#include "runtime/database/sql_text.h"
#include "runtime/encoding/encoding.h"
#include "runtime/engine/operator.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/io/time_stamp.h"

#include <deque>

namespace ktrc::db {
namespace {

class WriteSqlFile final : public Operator {
public:
  using Operator::Operator;

  Order order() const override { return Order::Exclusive; }

  void open() override {
    database = namingRulesOf(settings["connection"], step.variables);
    encoding = Encoding::named(expanded("encoding"));
    columns = readColumns(settings["columns"]);
    table = database.quoteTable(expanded("schema"), expanded("table"));
    std::vector<std::string> names;
    for (const Column &column : columns)
      names.push_back(database.quote(column.name));
    start = fmt::format("INSERT INTO {}({}) VALUES (", table, joined(names));
    if (!settings["waitsForRow"].flag())
      startFile();
  }

  void consume(Work &work, size_t, const Batch &rows) override {
    int64_t splitEvery = settings["splitEvery"].integer();
    std::string_view end = settings["newLines"].flag() ? ");\n" : ");";
    std::string text;
    for (size_t i = 0; i < rows.size; ++i, ++written) {
      // As in Kettle, the first file is a row short.
      if (files.empty() || (written > 0 && splitEvery > 0 && (written + 1) % splitEvery == 0))
        startFile();
      text.clear();
      if (written == 0 && settings["create"].flag())
        text += createTableSql(database, table, columns) + "\n\n";
      if (written == 0 && settings["truncate"].flag())
        text += fillPattern(database.dialect->truncate, table) + ";\n\n";
      text += start;
      for (size_t column = 0; column < columns.size(); ++column)
        appendLiteral(text += column > 0 ? "," : "", rows.row(i)[column], columns[column].type);
      files.back().write(encoding.encodePiece(work.context.arena, work.context.arena.copy(text += end)));
    }
    work.count(Counter::Output, rows.size);
  }

  void close(Outcome outcome) override {
    for (; outcome == Outcome::Keep && !files.empty(); files.pop_front()) {
      files.front().publish();
      if (settings["addToResult"].flag())
        step.scope->addResultFile(files.front().path(), step.name);
    }
    files.clear();
  }

private:
  void startFile() {
    if (!files.empty())
      files.back().finish();
    std::string name = expanded("file") + timeStamp(settings["timeMask"].text()) + settings["suffix"].text(),
                extension = expanded("extension");
    if (settings["splitEvery"].integer() > 0)
      name += fmt::format("_{}", files.size());
    std::string path = localPath(extension.empty() ? name : name + "." + extension);
    if (settings["createFolder"].flag())
      createParentFolders(path);
    bool continues = settings["append"].flag() && pathExists(path);
    files.emplace_back(path, OutputOptions{.append = settings["append"].flag()})
        .write(continues ? "" : encoding.byteOrderMark());
  }

  void appendLiteral(std::string &text, Value value, Type type) const {
    if (value.isNull())
      text += "null";
    else if (type == Type::Integer || type == Type::Number || type == Type::BigNumber)
      text += value.text();
    else if (type == Type::Date && settings["oracleDates"].flag())
      text += fmt::format("TO_DATE('{}', 'YYYY/MM/DD HH24:MI:SS')", value.text());
    else
      text += sqlString(value.text(), *database.dialect);
  }

  ConnectionSettings database;
  Encoding encoding = Encoding::utf8();
  std::vector<Column> columns;
  std::string table, start;
  std::deque<OutputFile> files;
  int64_t written = 0;
};

} // namespace

KTRC_OPERATOR(db_write_sql, WriteSqlFile);

} // namespace ktrc::db
