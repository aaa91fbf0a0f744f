// JSON.parse and JSON.stringify, straight from and to a script's tables.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/javascript/errors.h"
#include "runtime/javascript/numbers.h"
#include "runtime/javascript/table.h"
#include "runtime/javascript/times.h"
#include "runtime/script/struct.h"
#include "runtime/text/wtf8.h"

#include <charconv>

namespace ktrc::javascript {
namespace {

constexpr Str escapeLetters = "\"\\bfnrt/", escapedBytes = "\"\\\b\f\n\r\t/";

bool needsEscape(char byte) { return byte == '"' || byte == '\\' || static_cast<unsigned char>(byte) < ' '; }

struct JsonReader {
  [[noreturn]] void refuse() const {
    throwScriptError("SyntaxError", at < text.size()
                                        ? fmt::format("Unexpected token at byte {} of the JSON text", at + 1)
                                        : "Unexpected end of the JSON text");
  }
  char peek() const { return at < text.size() ? text[at] : '\0'; }
  void skipBlanks() {
    while (peek() == ' ' || peek() == '\n' || peek() == '\r' || peek() == '\t')
      ++at;
  }
  bool accept(Str word) {
    skipBlanks();
    return text.substr(at).starts_with(word) && (at += word.size(), true);
  }
  void expect(Str word) {
    if (!accept(word))
      refuse();
  }

  Str plainRun() {
    size_t start = at;
    while (!needsEscape(peek()))
      ++at;
    return text.substr(start, at - start);
  }

  /// From after the opening quote.
  Str string() {
    Str first = plainRun();
    if (peek() == '"')
      return ++at, first;
    TextBuilder out = TextBuilder::start(context.arena, 2 * first.size() + 16);
    for (out.append(context.arena, first); peek() == '\\'; appendText(context.arena, out, plainRun())) {
      ++at;
      uint32_t unit = 0;
      if (size_t found = escapeLetters.find(peek()); found != Str::npos)
        unit = escapedBytes[found], ++at;
      else if (peek() == 'u' && at + 5 <= text.size() &&
               std::from_chars(&text[at + 1], &text[at] + 5, unit, 16).ptr == &text[at] + 5)
        at += 5;
      else
        refuse();
      appendCodePoint(context.arena, out, unit);
    }
    if (peek() != '"')
      refuse();
    return ++at, out.finish(context.arena);
  }

  Item number() {
    double value = 0;
    size_t firstDigit = at + (peek() == '-');
    if (firstDigit >= text.size() || !isAsciiDigit(text[firstDigit]))
      refuse();
    auto [end, problem] = std::from_chars(&text[at], text.end(), value);
    Str digits(&text[at], end);
    at += digits.size();
    return Item::of(problem == std::errc() ? value : textNumber(digits));
  }

  Item container(bool isArray, int depth) {
    auto &table = makeObject<Table>(context, isArray);
    Str close = isArray ? "]" : "}";
    if (!accept(close)) {
      do {
        Str key;
        if (!isArray)
          expect("\""), key = string(), expect(":");
        Item item = value(depth + 1);
        (isArray ? table.place(context, static_cast<int64_t>(table.size())) : table.place(context, key)) =
            item;
      } while (accept(","));
      expect(close);
    }
    return {Value::ofObject(&table), isArray ? arrayShape : objectShape};
  }

  Item value(int depth) {
    checkNesting(depth);
    if (accept("\""))
      return Item::of(kept(context, string()));
    if (peek() == '[' || peek() == '{')
      return container(text[at++] == '[', depth);
    if (bool isTrue = accept("true"); isTrue || accept("false"))
      return {Value::ofInteger(isTrue), booleanShape};
    return accept("null") ? Item{{}, nullShape} : number();
  }

  Context &context;
  Str text;
  int64_t arrayShape;
  int64_t objectShape;
  size_t at = 0;
};

struct JsonWriter {
  void write(Str text) { out.append(arena, text); }

  void quote(Str text) {
    write("\"");
    for (size_t at = 0, start = 0; at <= text.size(); ++at) {
      if (at < text.size() && !needsEscape(text[at]))
        continue;
      write(text.substr(start, at - start));
      start = at + 1;
      if (size_t found = at < text.size() ? escapedBytes.find(text[at]) : 0; at < text.size())
        write(found != Str::npos ? std::string{'\\', escapeLetters[found]}
                                 : fmt::format("\\u{:04x}", static_cast<int>(text[at])));
    }
    write("\"");
  }

  void breakLine(int depth) {
    if (indent.empty())
      return;
    for (write("\n"); depth > 0; --depth)
      write(indent);
  }

  void table(const Table &table, int depth) {
    write(table.isArray ? "[" : "{");
    bool isEmpty = true;
    auto startMember = [&] {
      write(std::exchange(isEmpty, false) ? "" : ",");
      breakLine(depth + 1);
    };
    for (size_t i = 0; i < table.size(); ++i)
      startMember(), value(table.at(static_cast<int64_t>(i)), depth + 1);
    for (const Table::Property &property : table.properties())
      if (Kind kind = property.item.kind();
          !table.isArray && kind > Kind::Undefined && kind < Kind::Function) {
        startMember();
        quote(property.key);
        write(indent.empty() ? ":" : ": ");
        value(property.item, depth + 1);
      }
    if (!isEmpty)
      breakLine(depth);
    write(table.isArray ? "]" : "}");
  }

  void value(const Item &item, int depth) {
    checkNesting(depth);
    switch (item.kind()) {
    case Kind::Boolean:
      return write(item.value.integer ? "true" : "false");
    case Kind::Number:
      return std::isfinite(item.value.number) ? appendNumber(arena, out, item.value.number) : write("null");
    case Kind::String:
      return quote(item.value.text());
    case Kind::Array:
    case Kind::Object:
    case Kind::Error:
      return table(*static_cast<Table *>(item.value.object), depth);
    case Kind::Date: {
      double time = static_cast<ScriptStruct *>(item.value.object)->fields[0].number;
      return std::isnan(time) ? write("null") : quote(isoText(time));
    }
    default:
      return write(item.kind() == Kind::Regex ? "{}" : "null");
    }
  }

  Arena &arena;
  Str indent;
  TextBuilder out = TextBuilder::start(arena, 256);
};

} // namespace

static Item &parseJson(Context &context, Str text, int64_t arrayShape, int64_t objectShape) {
  JsonReader reader{context, text, arrayShape, objectShape};
  Item item = reader.value(0);
  reader.skipBlanks();
  if (reader.at < text.size())
    reader.refuse();
  return context.arena.make<Item>(item);
}
/// The value comes in an array, which carries its tag.
static Str stringifyFirst(Context &context, const Table &array, Str indent) {
  JsonWriter writer{context.arena, indent};
  writer.value(array.at(0), 0);
  return writer.out.finish(context.arena);
}
KTRC_BUILTIN(js_parse_json, parseJson, Reads);
KTRC_BUILTIN(js_stringify_first, stringifyFirst, Reads);

} // namespace ktrc::javascript
