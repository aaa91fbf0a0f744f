// Gson, its builder, and the text that they write.
#include "runtime/java/gson/element.h"
#include "runtime/text/wtf8.h"

namespace ktrc::java {
namespace {

class JsonWriter {
public:
  JsonWriter(Context &context, JsonStyle style) : context(context), style(style) {}

  void write(ScriptObject *value) {
    if (auto *element = dynamic_cast<JsonElement *>(value))
      writeElement(*element);
    else if (!value)
      put("null");
    else if (const Box *boxed = asBox(value))
      writeBox(*boxed, value->toString(context));
    else if (auto *map = dynamic_cast<Map *>(value))
      writeObject(*map);
    else if (auto *collection = dynamic_cast<Collection *>(value))
      writeArray(collection->items(context));
    else if (auto *array = dynamic_cast<ScriptArray *>(value); array && array->itemType == Type::Object)
      writeArray(*array);
    else
      refuse(value->className());
  }

  Str finish() const { return out.finish(context.arena); }

private:
  [[noreturn]] static void refuse(Str what) {
    throwJava("java.lang.UnsupportedOperationException",
              fmt::format("without a JVM, Gson cannot write {}", what));
  }

  void put(Str text) { out.append(context.arena, text); }

  void breakLine() {
    if (style.isPretty) {
      put("\n");
      for (size_t level = 0; level < depth; ++level)
        put("  ");
    }
  }

  void writeString(Str text) {
    put("\"");
    size_t copied = 0;
    for (size_t at = 0, start = 0; at < text.size(); start = at) {
      char32_t c = nextCodePoint(text, at);
      bool isHtml = c == '<' || c == '>' || c == '&' || c == '=' || c == '\'';
      if (c >= ' ' && c != '"' && c != '\\' && c != 0x2028 && c != 0x2029 && !(isHtml && style.escapesHtml))
        continue;
      put(text.substr(copied, start - copied));
      copied = at;
      size_t known = c < 0x80 ? Str("\"\\\t\b\n\r\f").find(static_cast<char>(c)) : Str::npos;
      put(known == Str::npos ? fmt::format("\\u{:04x}", static_cast<uint32_t>(c))
                             : std::string{'\\', "\"\\tbnrf"[known]});
    }
    put(text.substr(copied));
    put("\"");
  }

  void writeBox(const Box &boxed, Str text) {
    if (boxed.storage == Type::String || boxed.name == "java.lang.Character")
      writeString(text);
    else if (boxed.storage <= Type::BigNumber)
      put(text);
    else
      refuse(boxed.name);
  }

  void writeElement(JsonElement &element) {
    if (element.members)
      writeObject(*element.members);
    else if (element.items)
      writeArray(*element.items->array);
    else if (element.kind == JsonElement::String)
      writeString(element.text);
    else
      put(element.kind == JsonElement::Null ? "null" : element.text);
  }

  void open(Str bracket) {
    if (++depth > deepestJson + 1)
      refuse("what is nested so deeply, or holds itself");
    put(bracket);
  }
  void startItem(bool &isEmpty) {
    put(std::exchange(isEmpty, false) ? "" : ",");
    breakLine();
  }
  void close(Str bracket, bool isEmpty) {
    --depth;
    if (!isEmpty)
      breakLine();
    put(bracket);
  }

  void writeArray(const ScriptArray &array) {
    bool isEmpty = true;
    open("[");
    for (const Value &item : array.items()) {
      startItem(isEmpty);
      write(objectIn(item));
    }
    close("]", isEmpty);
  }

  void writeObject(const Map &map) {
    bool isEmpty = true;
    open("{");
    for (const Value &item : map.entries(context).items()) {
      auto *entry = static_cast<MapEntry *>(item.object);
      auto *element = dynamic_cast<JsonElement *>(entry->value);
      if (!style.keepsNulls && (element ? element->kind == JsonElement::Null : !entry->value))
        continue;
      startItem(isEmpty);
      writeString(textOf(context, entry->key));
      put(style.isPretty ? ": " : ":");
      write(entry->value);
    }
    close("}", isEmpty);
  }

  Context &context;
  JsonStyle style;
  TextBuilder out = TextBuilder::start(context.arena, 256);
  size_t depth = 0;
};

} // namespace

Str jsonText(Context &context, ScriptObject *value, JsonStyle style) {
  JsonWriter writer(context, style);
  writer.write(value);
  return writer.finish();
}

static Str toJson(Context &context, ScriptObject *value, bool isPretty, bool keepsNulls, bool escapesHtml) {
  return jsonText(context, value, {isPretty, keepsNulls, escapesHtml});
}
KTRC_BUILTIN(java_json_text, toJson, Reads);

#define STYLE "struct.get:Boolean($0, 0), struct.get:Boolean($0, 1), struct.get:Boolean($0, 2))\n"

KTRC_JAVA_CLASS(Gson, "com.google.gson.Gson", Object, "String toJson(Object) = java.json_text($1, " STYLE R"(
  new() = struct.new($class, '---', false, false, true)
  Object fromJson(String?, Class) = java.json_parse_as($1, $2)
)");
KTRC_JAVA_CLASS(GsonBuilder, "com.google.gson.GsonBuilder", Object,
                "Gson create() = struct.new('com.google.gson.Gson', '---', " STYLE R"(
  new() = struct.new($class, '---', false, false, true)
  Self setPrettyPrinting() = struct.set($0, 0, true); $0
  Self serializeNulls() = struct.set($0, 1, true); $0
  Self disableHtmlEscaping() = struct.set($0, 2, false); $0
  Self setLenient() = $0
)");

} // namespace ktrc::java
