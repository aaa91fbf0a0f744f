// Concat fields: the line that Text file output would write, put into a field.
#include "frontend/lowering/encodings.h"
#include "frontend/steps/text/line_writer.h"
#include "runtime/base/ascii.h"

#include <algorithm>

namespace ktrc::frontend {

using ir::Ref;

/// Unlike a file's, this fast dump encloses either every value or none, and doubles nothing.
static Ref dumpFields(StageBuilder &b, const LineWriter &writer) {
  Ref line = writer.start(b);
  Ref between = b.expanded(writer.separator);
  Ref around = b.expanded(writer.isForced ? writer.enclosure : "");
  for (const LineWriter::Column &column : writer.columns) {
    if (&column != writer.columns.data())
      line = appendMark(b, line, between);
    Ref text = b.call("value.or_else", {dumpedText(b, b.row.fields[column.index]), b.string(column.ifNull)});
    line = b.call("line.append", {appendMark(b, line, around), text});
    line = appendMark(b, line, around);
  }
  return b.call("value.or_else", {b.call("line.take", {line}), b.string("")});
}

/// The row, but with only this in its last field.
static Row rowOfText(StageBuilder &b, Row row, Ref text) {
  for (Field &field : row.fields)
    field.value = b.null(field.meta.storedType());
  row.fields.back().value = text;
  return row;
}

static void lowerConcatFields(Step &step) {
  Setting own = step["ConcatFields"], file = step["file"];
  Rows input = step.input();
  LineWriter writer(step, input.layout, false);
  FieldMeta target = step.newField(own["targetFieldName"].text(), Type::String);
  if (target.name.empty())
    own["targetFieldName"].error("missing-setting", "names no target field");
  // Zero, the default, stands for no length.
  int64_t length = own["targetFieldLength"].integer(0);
  target.length = length > 0 ? static_cast<int>(length) : -1;
  target.precision = 0;
  target.encoding = readEncoding(step.project(), step["encoding"]);
  bool removesFields = own["removeSelectedFields"].flag();
  bool hasHeader = step["header"].flag() && !file["append"].flag();
  bool hasFooter = step["footer"].flag();
  std::string ending = step["endedLine"].text();
  if (file["splitevery"].integer(0) > 0 && hasFooter)
    file["splitevery"].unsupported("a footer every so many rows");
  // The step saves all the settings of a file, but writes none.
  step.settings().ignore(
      {"format", "compression", "fileNameInField", "fileNameField", "create_parent_folder", "file"});

  step.transform([&](StageBuilder &b) {
    Ref encodingName = b.expanded(target.encoding);
    Ref encoding = b.once([&] { return b.call("line.encoding", {encodingName}); });
    Ref text = writer.isFastDump
                   ? dumpFields(b, writer)
                   : b.call("line.recode", {b.call("line.take", {writer.write(b, b.row).back()}), encoding});
    for (size_t index = b.row.fields.size(); removesFields && index-- > 0;)
      if (std::ranges::count(writer.columns, index, &LineWriter::Column::index))
        b.row.fields.erase(b.row.fields.begin() + static_cast<ptrdiff_t>(index));
    b.row.add(target, text);

    if (hasHeader || hasFooter) {
      Ref style = writer.style(b);
      Ref names = b.once([&] { return b.call("line.header", {style, b.settings(writer.headerColumns())}); });
      Ref hasRows = b.state([&] { return b.boolean(false); });
      if (hasHeader)
        b.when(b.call("boolean.not", {b.get(hasRows)}), [&] { b.emitRow(rowOfText(b, b.row, names)); });
      b.set(hasRows, b.boolean(true));
      if (hasFooter)
        b.atFinish([&] { b.when(b.get(hasRows), [&] { b.emitRow(rowOfText(b, b.row, names)); }); });
    }
    b.emitRow();
    if (!trimAscii(ending).empty()) {
      Ref last = b.expanded(ending);
      b.atFinish([&] { b.emitRow(rowOfText(b, b.row, last)); });
    }
  });
}
KTRC_STEP(ConcatFields, lowerConcatFields);

} // namespace ktrc::frontend
