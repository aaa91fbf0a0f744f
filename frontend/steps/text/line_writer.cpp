#include "frontend/steps/text/line_writer.h"

#include "frontend/lowering/values.h"
#include "frontend/steps/text/field_formats.h"

namespace ktrc::frontend {

using ir::Ref;

LineWriter::LineWriter(Step &step, const Layout &input, bool isForFile)
    : separator(step["separator"].text()), enclosure(step["enclosure"].text()),
      isForced(step["enclosure_forced"].flag()), isFastDump(step["file"]["fast_dump"].flag()), layout(input),
      isForFile(isForFile) {
  std::vector<Setting> declarations = step["fields"].all("field");
  for (const Setting &declared : declarations) {
    // The value is written as the type that it has.
    declared["type"].ignore();
    std::optional<size_t> index = findField(layout, declared["name"]);
    if (!index) {
      declared.ignore();
      continue;
    }
    FieldMeta &meta = layout[*index];
    readFieldFormat(declared, meta);
    meta.outputPadding = true;
    meta.lengthAtRunTime = nullptr;
    columns.push_back({*index, declared["name"].text(), declared["nullif"].text()});
  }
  for (size_t index = 0; declarations.empty() && index < layout.size(); ++index)
    columns.push_back({index, layout[index].name});

  bool isPadded = step["file"]["pad"].flag();
  bool isFixed = !step["enclosure_fix_disabled"].flag(true);
  rules = Attr::dict({{"forced", isForced && !isPadded},
                      {"fix", isFixed},
                      {"line_breaks", isForFile && columns.size() > 1}});
}

void LineWriter::applyDeclarations(Row &row) const {
  for (const Column &column : columns)
    row.fields[column.index].meta = layout[column.index];
}

Attr LineWriter::headerColumns() const {
  Attr list = Attr::list();
  for (const Column &column : columns) {
    const FieldMeta &field = layout[column.index];
    bool isText = field.type == Type::String;
    Attr described = Attr::dict({{"name", column.name}, {"enclosed", isForced && isText}});
    if (isForced && field.typeIfStepIsIdle && (field.typeIfStepIsIdle->second == Type::String) != isText)
      described.set("opposite_if_idle", static_cast<uint32_t>(field.typeIfStepIsIdle->first));
    list.add(std::move(described));
  }
  return list;
}

Ref LineWriter::style(StageBuilder &b) const {
  Ref between = b.expanded(separator), around = b.expanded(enclosure);
  return b.once([&] { return b.call("line.style", {b.settings(rules), between, around}); });
}

Ref LineWriter::start(StageBuilder &b) const {
  return b.call("line.start", {b.integer(64 + 16 * static_cast<int64_t>(columns.size()))});
}

Ref appendMark(StageBuilder &b, Ref line, Ref mark) {
  std::optional<Value> known = b.constantValue(mark);
  if (known && known->size <= 1)
    return known->size == 0 ? line : b.call("line.append_byte", {line, b.integer(*known->data)});
  return b.call("line.append_mark", {line, mark});
}

Ref dumpedText(StageBuilder &b, const Field &field) {
  return field.meta.storedType() == Type::String ? field.value : javaText(b, field);
}

/// A String as a file shows it: trimmed, then cut or padded to its length.
static Ref fittedText(StageBuilder &b, Field field) {
  bool padsNull = std::exchange(field.meta.outputPadding, false);
  Ref text = valueAs(b, field, Type::String);
  // This is how a database says that text has no limit.
  constexpr int unlimitedLength = 9'999'999;
  if ((field.meta.length < 0 || field.meta.length >= unlimitedLength) && !field.meta.lengthAtRunTime)
    return text;
  Ref length = field.meta.lengthAtRunTime ? b.once([&] { return field.meta.lengthAtRunTime(b); })
                                          : b.integer(field.meta.length);
  return b.call("line.fit", {text, length, b.boolean(padsNull)});
}

/// Whether a lazily read value is written as the text that it was read from.
static bool keepsItsText(const FieldMeta &meta) {
  if (!meta.lazySource || meta.trim != Trim::None)
    return false;
  bool isTime = meta.type == Type::Date || meta.type == Type::Timestamp;
  return meta.type == Type::Boolean || meta.type == Type::Binary ||
         (isTime && meta.mask == meta.lazySource->mask);
}

/// Whether the field's format can give text that breaks the line. Samples show that, once for the run.
static Ref formatMayBreakLine(StageBuilder &b, FieldMeta meta, Ref lineStyle) {
  meta.lazySource = nullptr;
  return b.once([&] {
    Ref mayBreak = b.boolean(false);
    for (int64_t sample : {-1234567890123, 1234567890123}) {
      Field field = {meta, b.constant(meta.type == Type::BigNumber ? Type::Integer : meta.type,
                                      Value::ofInteger(sample))};
      if (meta.type == Type::Boolean)
        field.value = b.boolean(sample > 0);
      if (meta.type == Type::Number || meta.type == Type::BigNumber)
        field.value = b.number(static_cast<double>(sample) / 1000);
      if (meta.type == Type::BigNumber)
        field.value = valueAs(b, {{.type = Type::Number}, field.value}, Type::BigNumber);
      Ref text = valueAs(b, field, Type::String);
      mayBreak = b.call("boolean.or", {mayBreak, b.call("line.may_break", {lineStyle, text})});
    }
    return mayBreak;
  });
}

Ref LineWriter::appendString(StageBuilder &b, Ref line, Ref text, Ref lineStyle) const {
  if (enclosure.empty() || (!rules["forced"].flag() && !rules["fix"].flag()))
    return b.call("line.append", {line, text});
  return b.call("line.append_string", {line, text, lineStyle, b.boolean(rules["forced"].flag())});
}

Ref LineWriter::appendOther(StageBuilder &b, Ref line, const Field &field, Ref ifNull, Ref lineStyle) const {
  bool isVerbatim = isFastDump || keepsItsText(field.meta) || field.meta.type == Type::Void;
  auto appendValue = [&] {
    if (isVerbatim)
      return b.call("line.append", {line, dumpedText(b, field)});
    Field unpadded = field;
    unpadded.meta.outputPadding = false;
    return appendFormatted(b, line, unpadded);
  };
  bool isProtected =
      rules["fix"].flag() && rules["line_breaks"].flag() && !enclosure.empty() && !separator.empty();
  Ref start = isProtected ? b.call("line.size", {line}) : Ref::None;
  Ref longer = ifNull == Ref::None ? appendValue()
                                   : b.choose(
                                         isNullOrEmpty(b, field),
                                         [&] { return b.call("line.append", {line, ifNull}); }, appendValue);
  if (!isProtected)
    return longer;
  Ref mayBreak =
      isVerbatim || ifNull != Ref::None ? b.boolean(true) : formatMayBreakLine(b, field.meta, lineStyle);
  return b.call("line.protect", {longer, start, lineStyle, mayBreak});
}

std::vector<Ref> LineWriter::write(StageBuilder &b, const Row &row) const {
  Ref lineStyle = style(b);
  Ref between = b.expanded(separator);
  std::vector<Ref> pieces;
  Ref line = start(b);
  for (const Column &column : columns) {
    if (&column != columns.data())
      line = appendMark(b, line, between);
    Field field = {layout[column.index], row.fields[column.index].value};
    Ref ifNull = column.ifNull.empty() ? Ref::None : b.string(column.ifNull);
    if (field.meta.type == Type::String) {
      Ref text = isFastDump ? field.value : fittedText(b, field);
      if (ifNull != Ref::None)
        text = b.call("value.select", {isNullOrEmpty(b, field), ifNull, text});
      line = appendString(b, line, text, lineStyle);
    } else if (field.meta.storedType() == Type::Binary && isForFile) {
      if (ifNull != Ref::None)
        line = b.call("line.append",
                      {line, b.call("value.select", {isNullOrEmpty(b, field), ifNull, b.string("")})});
      pieces.insert(pieces.end(), {b.call("line.finish", {line}), field.value});
      line = start(b);
    } else {
      line = appendOther(b, line, field, ifNull, lineStyle);
    }
  }
  pieces.push_back(line);
  return pieces;
}

} // namespace ktrc::frontend
