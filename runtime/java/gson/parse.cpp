// Reads JSON as leniently as Gson does: with comments, single quotes, bare words, and `=` and `;` as
// separators.
#include "runtime/base/ascii.h"
#include "runtime/digest/hex.h"
#include "runtime/java/gson/element.h"

namespace ktrc::java {
namespace {

class JsonReader {
public:
  JsonReader(Context &context, Str text) : context(context), whole(text), rest(text) {}

  JsonElement &readDocument() {
    if (rest.starts_with("\uFEFF"))
      rest.remove_prefix(3);
    skipBlanks();
    JsonElement &root = rest.empty() ? JsonElement::make(context, JsonElement::Null) : readValue(0);
    skipBlanks();
    if (!rest.empty())
      refuse("text follows the document");
    return root;
  }

private:
  [[noreturn]] void refuse(Str problem) const {
    throwJava("com.google.gson.JsonSyntaxException",
              fmt::format("malformed JSON at byte {}: {}", whole.size() - rest.size() + 1, problem));
  }

  void skipPast(Str end) {
    rest.remove_prefix(std::min(rest.find(end, 1), rest.size() - end.size()) + end.size());
  }

  void skipBlanks() {
    while (!rest.empty()) {
      if (rest[0] == ' ' || rest[0] == '\n' || rest[0] == '\t' || rest[0] == '\r')
        rest.remove_prefix(1);
      else if (rest[0] == '#' || rest.starts_with("//"))
        skipPast("\n");
      else if (rest.starts_with("/*") && rest.find("*/", 2) != rest.npos)
        rest.remove_prefix(rest.find("*/", 2) + 2);
      else
        return;
    }
  }

  bool isAt(Str marks) {
    skipBlanks();
    if (rest.empty())
      refuse("the text ends early");
    return marks.find(rest[0]) != marks.npos;
  }
  bool take(Str marks) { return isAt(marks) && (rest.remove_prefix(1), true); }

  char32_t readEscape() {
    if (rest.empty())
      refuse("the text ends early");
    char c = std::exchange(rest, rest.substr(1))[0];
    if (size_t known = Str("tbnrf'\"\\/\n").find(c); known != Str::npos)
      return "\t\b\n\r\f'\"\\/\n"[known];
    char32_t unit = 0;
    for (int i = 0; i < 4; ++i, rest.remove_prefix(1)) {
      int digit = c != 'u' || rest.empty() ? -1 : hexDigitValue(static_cast<unsigned char>(rest[0]));
      if (digit < 0)
        refuse("an escape is invalid");
      unit = unit << 4 | digit;
    }
    return unit;
  }

  Str readQuoted() {
    char quote = std::exchange(rest, rest.substr(1))[0];
    TextBuilder text = TextBuilder::start(context.arena, 0);
    for (;;) {
      size_t size = 0;
      while (size < rest.size() && rest[size] != quote && rest[size] != '\\')
        ++size;
      if (size == rest.size())
        refuse("a string is not closed");
      Str piece = std::exchange(rest, rest.substr(size + 1)).substr(0, size + 1);
      if (piece.back() == quote && text.size == 0)
        return piece.substr(0, size);
      text.append(context.arena, piece.substr(0, size));
      if (piece.back() == quote)
        return text.finish(context.arena);
      appendCodePoint(context.arena, text, readEscape());
    }
  }

  Str readWord() {
    Str word = rest.substr(0, rest.find_first_of("/\\;#={}[]:, \t\f\r\n"));
    if (word.empty())
      refuse("a value or name is expected");
    rest.remove_prefix(word.size());
    return word;
  }

  static bool isNumber(Str word) {
    auto skip = [&](Str marks) {
      return !word.empty() && marks.find(word[0]) != marks.npos && (word.remove_prefix(1), true);
    };
    auto skipDigits = [&] {
      size_t before = word.size();
      while (skip("0123456789")) {
      }
      return word.size() < before;
    };
    skip("-");
    return (skip("0") || skipDigits()) && (!skip(".") || skipDigits()) &&
           (!skip("eE") || (skip("+-"), skipDigits())) && word.empty();
  }

  JsonElement &readBareValue() {
    Str word = readWord();
    if (equalsIgnoringAsciiCase(word, "null"))
      return JsonElement::make(context, JsonElement::Null);
    if (equalsIgnoringAsciiCase(word, "true") || equalsIgnoringAsciiCase(word, "false"))
      return JsonElement::make(context, JsonElement::Boolean, context.arena.copy(asciiLower(word)));
    return JsonElement::make(context, isNumber(word) ? JsonElement::Number : JsonElement::String, word);
  }

  JsonElement &readArray(size_t depth) {
    JsonElement &array = JsonElement::make(context, JsonElement::Array);
    if (take("]"))
      return array;
    do
      array.items->add(context,
                       isAt(",;]") ? &JsonElement::make(context, JsonElement::Null) : &readValue(depth));
    while (take(",;"));
    if (!take("]"))
      refuse("an array is not closed");
    return array;
  }

  JsonElement &readObject(size_t depth) {
    JsonElement &object = JsonElement::make(context, JsonElement::Object);
    if (take("}"))
      return object;
    do {
      ScriptObject *name = boxString(context, isAt("\"'") ? readQuoted() : readWord());
      if (take("="))
        rest.remove_prefix(rest.starts_with('>'));
      else if (!take(":"))
        refuse("`:` is expected");
      JsonElement &value = readValue(depth);
      object.members->insert(context, name).value = &value;
    } while (take(",;"));
    if (!take("}"))
      refuse("an object is not closed");
    return object;
  }

  JsonElement &readValue(size_t depth) {
    if (depth > deepestJson)
      refuse("it is nested too deeply");
    if (isAt("\"'"))
      return JsonElement::make(context, JsonElement::String, readQuoted());
    return take("[") ? readArray(depth + 1) : take("{") ? readObject(depth + 1) : readBareValue();
  }

  Context &context;
  Str whole;
  Str rest;
};

} // namespace

static JsonElement &parse(Context &context, Str text) { return JsonReader(context, text).readDocument(); }

static JsonElement *parseAs(Context &context, std::optional<Str> text, Str className) {
  if (!className.starts_with("com.google.gson.Json"))
    throwJava(
        "java.lang.UnsupportedOperationException",
        fmt::format("without a JVM, Gson reads only into JsonElement and its subclasses, not {}", className));
  if (!text || trimAscii(*text).empty())
    return nullptr;
  JsonElement &element = parse(context, *text);
  if (!className.ends_with("Element") && element.className() != className)
    throwJava("com.google.gson.JsonSyntaxException",
              fmt::format("Expected a {} but was {}", className, element.className()));
  return &element;
}
KTRC_BUILTIN(java_json_parse, parse, Reads);
KTRC_BUILTIN(java_json_parse_as, parseAs, Reads);

KTRC_JAVA_CLASS(JsonParser, "com.google.gson.JsonParser", Object, R"(
  new() = struct.new($class, '')
  JsonElement parse(String) = java.json_parse($1)
  static JsonElement parseString(String) = java.json_parse($0)
)");

} // namespace ktrc::java
