// JSON as in Rhino, which reads `010`, keeps the order of numeric keys, and leaves lone surrogates alone.
#include "runtime/javascript/numbers.h"
#include "runtime/quickjs/fields.h"
#include "runtime/quickjs/java_bridge.h"
#include "runtime/quickjs/property_order.h"
#include "runtime/text/wtf8.h"

#include <algorithm>
#include <cmath>

extern "C" ktrc::Builtin::Function ktrc_js_parse_json;

namespace ktrc::quickjs {
namespace {

class JsonWriter {
public:
  JsonWriter(Engine &engine, JSAtom toJson, JSValue replacer, JSValue space)
      : engine(engine), arena(engine.context.arena), toJson(toJson), replacer(replacer),
        replaces(JS_IsFunction(engine.js, replacer)), choosesKeys(JS_GetClassID(replacer) == ArrayClass) {
    Handle indent = primitiveOf(engine.copy(space));
    if (JS_IsString(indent))
      gap = utf16Substring(arena, engine.text(indent), 0, widestGap);
    else if (JS_IsNumber(indent) && engine.number(indent) >= 1)
      gap = arena.copy(
          std::string(static_cast<size_t>(std::min<double>(engine.number(indent), widestGap)), ' '));
  }

  Handle stringify(JSValue value) {
    Handle holder;
    if (replaces) {
      holder = engine.own(JS_NewObject(engine.js));
      engine.put(holder, "", engine.copy(value));
    }
    return write(replaced(holder, engine.copy(value), [&] { return engine.string(""); }))
               ? engine.string(out.view())
               : Handle();
  }

private:
  static constexpr size_t widestGap = 10, deepest = 1000;

  /// Opens the wrapper of a field, and takes a Java value for what it shows.
  Handle primitiveOf(Handle value) {
    switch (JS_GetClassID(value)) {
    case NumberWrapperClass:
      return Handle::number(engine.number(value));
    case BooleanWrapperClass:
      return Handle::of(engine.number(value) != 0);
    case StringWrapperClass:
      return engine.own(JS_ToString(engine.js, value));
    case JavaObjectClass:
      return engine.java->primitiveOf(*javaValueOf(value), true);
    default:
      return value;
    }
  }

  template <class Key>
  Handle replaced(JSValue holder, Handle value, Key key) {
    if (JS_IsObject(value))
      if (Handle method = engine.get(value, toJson); JS_IsFunction(engine.js, method))
        value = engine.call(method, {key()}, value);
    return primitiveOf(replaces ? engine.call(replacer, {key(), value}, holder) : std::move(value));
  }

  void append(Str text) { out.append(arena, text); }

  template <class Use>
  void withText(JSValue value, Use use) {
    size_t size;
    const char *bytes = JS_ToCStringLen(engine.js, &size, value);
    if (!bytes)
      throw Thrown();
    use(Str(bytes, size));
    JS_FreeCString(engine.js, bytes);
  }

  void writeQuoted(JSValue string) {
    withText(string, [&](Str text) {
      char *next = out.reserve(arena, 6 * text.size() + 2);
      *next++ = '"';
      for (char c : text) {
        if (static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\') [[likely]] {
          *next++ = c;
        } else if (size_t known = Str("\"\\\b\f\n\r\t").find(c); known != Str::npos) {
          *next++ = '\\';
          *next++ = "\"\\bfnrt"[known];
        } else {
          next = fmt::format_to(next, "\\u{:04x}", static_cast<int>(c));
        }
      }
      *next++ = '"';
      out.size = static_cast<uint32_t>(next - out.data);
    });
  }

  void breakLine() {
    if (gap.empty())
      return;
    append("\n");
    for (size_t level = 0; level < open.size(); ++level)
      append(gap);
  }

  /// False for what JSON has no text for.
  bool write(JSValue value) {
    if (JS_IsString(value))
      writeQuoted(value);
    else if (JS_IsUndefined(value) || JS_IsFunction(engine.js, value))
      return false;
    else if (JS_IsObject(value))
      writeContainer(value);
    else if (JS_IsNumber(value) && !std::isfinite(engine.number(value)))
      append("null");
    else if (JS_IsNumber(value))
      javascript::appendNumber(arena, out, engine.number(value));
    else
      withText(value, [&](Str text) { append(text); });
    return true;
  }

  void writeContainer(JSValue container) {
    if (std::ranges::count(open, JS_VALUE_GET_PTR(container)) > 0)
      Engine::raise("TypeError", "JSON.stringify: the value holds itself");
    if (open.size() == deepest)
      fail("JSON.stringify: the value is nested more than {} deep", deepest);
    bool isArray = JS_GetClassID(container) == ArrayClass || JS_GetClassID(container) == JavaArrayClass;
    append(isArray ? "[" : "{");
    uint32_t start = out.size;
    open.push_back(JS_VALUE_GET_PTR(container));
    if (isArray)
      writeItems(container);
    else
      writeMembers(container);
    open.pop_back();
    if (out.size > start) {
      --out.size;
      breakLine();
    }
    append(isArray ? "]" : "}");
  }

  // These two put a comma after each entry.

  void writeItems(JSValue array) {
    for (uint32_t i = 0, length = engine.lengthOf(array); i < length; ++i) {
      breakLine();
      if (!write(replaced(array, engine.item(array, i), [&] { return Handle::number(i); })))
        append("null");
      append(",");
    }
  }

  void writeMembers(JSValue object) {
    auto writeMember = [&](JSAtom name) {
      Handle key = engine.own(JS_AtomToString(engine.js, name));
      Handle value = replaced(object, engine.get(object, name), [&]() -> JSValue { return key; });
      uint32_t start = out.size;
      breakLine();
      writeQuoted(key);
      append(gap.empty() ? ":" : ": ");
      if (write(value))
        append(",");
      else
        out.size = start;
    };
    if (!choosesKeys)
      return forEachKey(engine, object, writeMember);
    Handle chosen = engine.own(JS_NewObject(engine.js));
    for (uint32_t i = 0; i < engine.lengthOf(replacer); ++i)
      engine.put(chosen, std::string(engine.text(engine.item(replacer, i))).c_str(), Handle::null());
    forEachKey(engine, chosen, writeMember);
  }

  Engine &engine;
  Arena &arena;
  JSAtom toJson;
  JSValue replacer;
  bool replaces;
  bool choosesKeys;
  Str gap;
  TextBuilder out = TextBuilder::start(arena, 512);
  std::vector<void *> open;
};

} // namespace

static Handle parseJson(Engine &engine, const Call &call) {
  using javascript::Kind, javascript::makeShape;
  Value text = engine.textValue(call[0]), item;
  {
    HeapScope scratch(engine.context, nullptr);
    item = engine.invoke(ktrc_js_parse_json, {text, Value::ofInteger(makeShape(Kind::Array, Type::Object)),
                                              Value::ofInteger(makeShape(Kind::Object, Type::Object))});
  }
  Handle value = scriptValueOf(engine, *static_cast<const javascript::Item *>(item.object));
  return JS_IsFunction(engine.js, call[1]) ? engine.callPrelude("revive", {value, call[1]})
                                           : std::move(value);
}

void addJson(Engine &engine) {
  engine.defineMethod(engine.get(engine.global, "JSON"), "parse",
                      [&](const Call &call) { return parseJson(engine, call); });
  engine.defineMethod(engine.get(engine.global, "JSON"), "stringify",
                      [&engine, toJson = engine.atom("toJSON")](const Call &call) {
                        return JsonWriter(engine, toJson, call[1], call[2]).stringify(call[0]);
                      });
}

} // namespace ktrc::quickjs
