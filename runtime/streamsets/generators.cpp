#include "runtime/base/builtin_table.h"
#include "runtime/base/context.h"
#include "runtime/base/error.h"
#include "runtime/number/java_number.h"
#include "runtime/streamsets/formats.h"
#include "runtime/text/wtf8.h"

#include <algorithm>

extern "C" ktrc::Builtin::Function ktrc_bytes_to_base64;

namespace ktrc::streamsets {

/// Jackson escapes only what JSON demands.
void appendJsonString(Arena &arena, TextBuilder &out, Str text) {
  out.append(arena, '"');
  while (true) {
    size_t plain =
        std::ranges::find_if(text, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; }) -
        text.begin();
    out.append(arena, text.substr(0, plain));
    if (plain == text.size())
      break;
    size_t known = Str("\"\\\b\f\n\r\t").find(text[plain]);
    out.append(arena, known == Str::npos ? fmt::format("\\u{:04X}", int{text[plain]})
                                         : std::string{'\\', "\"\\bfnrt"[known]});
    text.remove_prefix(plain + 1);
  }
  out.append(arena, '"');
}

static Str base64Of(Arena &arena, Str bytes) {
  Context context;
  Value argument = Value::ofText(bytes), result;
  ktrc_bytes_to_base64(context, &argument, 1, result);
  return arena.copy(result.text());
}

/// With `isTyped`, each field is `{"type": ..., "value": ...}`.
static void appendJson(Arena &arena, TextBuilder &out, const Field &field, bool isTyped) {
  if (isTyped)
    out.append(arena, fmt::format(R"({{"type":"{}","value":)", nameOf(field.type)));
  if (field.isNull) {
    out.append(arena, "null");
  } else if (field.isContainer()) {
    out.append(arena, field.isMap() ? '{' : '[');
    for (const Member &member : field.members()) {
      if (&member != field.children)
        out.append(arena, ',');
      if (field.isMap()) {
        appendJsonString(arena, out, member.name);
        out.append(arena, ':');
      }
      appendJson(arena, out, member.value, isTyped);
    }
    out.append(arena, field.isMap() ? '}' : ']');
  } else if (field.isDate()) {
    out.append(arena, javaIntegerText(arena, field.integer));
  } else if (field.isFloating() ? std::isfinite(field.number)
                                : field.isNumeric() || field.type == FieldType::Boolean) {
    out.append(arena, textOf(arena, field));
  } else {
    appendJsonString(arena, out,
                     field.type == FieldType::ByteArray ? base64Of(arena, field.text())
                                                        : textOf(arena, field));
  }
  if (isTyped)
    out.append(arena, '}');
}

static void appendWithHeader(Arena &arena, TextBuilder &out, const Record &record) {
  Member header[] = {{"sourceId", Field::ofText(record.id(arena))},
                     {"errorStage", Field::ofText(record.errorStage)},
                     {"errorMessage", Field::ofText(record.errorMessage)},
                     {"values", Field::ofMembers(arena, record.attributes.members())}};
  out.append(arena, R"({"header":)");
  appendJson(arena, out, Field::ofMembers(arena, header), false);
  out.append(arena, R"(,"value":)");
  appendJson(arena, out, record.root, true);
  out.append(arena, "}\n");
}

void RecordGenerator::appendRow(Arena &arena, TextBuilder &out, const Field &root, bool ofNames) const {
  auto breaksCell = [&](char c) {
    return c == format.delimiter || c == format.quote || c == '\n' || c == '\r' || (c && c == format.escape);
  };
  for (const Member &member : root.members()) {
    bool isFirstCell = &member == root.children;
    if (!isFirstCell)
      out.append(arena, format.delimiter);
    Str text = ofNames ? member.name : textOf(arena, member.value);
    if (format.lineBreakReplacement && text.find_first_of("\r\n") != Str::npos) {
      TextBuilder joined = TextBuilder::start(arena, text.size());
      for (const char &c : text)
        joined.append(arena, c == '\n' || c == '\r' ? Str(*format.lineBreakReplacement) : Str(&c, 1));
      text = joined.finish(arena);
    }
    bool isQuoted = format.quote && (text.empty() ? isFirstCell && (ofNames || !member.value.isNull)
                                                  : static_cast<unsigned char>(text.front()) <= '#' ||
                                                        static_cast<unsigned char>(text.back()) <= ' ' ||
                                                        std::ranges::any_of(text, breaksCell));
    Str quote(&format.quote, isQuoted);
    out.append(arena, quote);
    for (char c : text) {
      if (c && (c == format.quote || c == format.escape))
        out.append(arena, c);
      else if (!isQuoted && breaksCell(c))
        fail("the field `{}` holds a delimiter or line break, and the format has no quote", member.name);
      out.append(arena, c);
    }
    out.append(arena, quote);
  }
  out.append(arena, "\r\n");
}

Str RecordGenerator::generate(Arena &arena, const Record &record) {
  TextBuilder out = TextBuilder::start(arena, 256);
  switch (format.kind) {
  case Format::Kind::Json:
    out.append(arena, format.isArray ? (isFirst ? "[" : ",") : isFirst ? "" : "\n");
    appendJson(arena, out, record.root, false);
    break;
  case Format::Kind::RecordJson:
    appendWithHeader(arena, out, record);
    break;
  case Format::Kind::Delimited:
    if (!record.root.isMap())
      fail("delimited data needs a map at the record's root, not a {}", nameOf(record.root.type));
    if (isFirst && format.usesHeader)
      appendRow(arena, out, record.root, true);
    appendRow(arena, out, record.root, false);
    break;
  case Format::Kind::Text:
    if (const Field *field = findField(record.root, parsePath(arena, format.textField));
        field && !field->isNull) {
      out.append(arena, textOf(arena, *field));
      out.append(arena, format.textSeparator);
    } else if (!format.ignoresMissingText) {
      fail("the record has no text at {}", format.textField);
    }
  }
  isFirst = false;
  return format.encoding.encodePiece(arena, out.finish(arena));
}

} // namespace ktrc::streamsets
