#include "runtime/java/gson/element.h"

#include "runtime/text/compare.h"

namespace ktrc::java {

JsonElement &JsonElement::make(Context &context, Kind kind, Str text) {
  auto &element = makeObject<JsonElement>(context);
  element.kind = kind;
  element.text = kept(context, text);
  if (kind == Array)
    element.items = &makeObject<List>(context, "java.util.ArrayList", makeObjectArray(context));
  if (kind == Object)
    element.members = &makeObject<Map>(context, "java.util.Map", Map::Order::Insertion, 16);
  return element;
}

Str JsonElement::className() const {
  return kind == Null     ? "com.google.gson.JsonNull"
         : kind == Array  ? "com.google.gson.JsonArray"
         : kind == Object ? "com.google.gson.JsonObject"
                          : "com.google.gson.JsonPrimitive";
}

void JsonElement::trace(Collector &collector) {
  collector.visit(text);
  collector.visit(items);
  collector.visit(members);
}

Str JsonElement::toString(Context &context) { return jsonText(context, this, {}); }

int32_t JsonElement::hashCode(Context &context) {
  return javaHashCode(text) + hashOf(context, items) + hashOf(context, members);
}

bool JsonElement::equals(Context &context, ScriptObject &object) {
  auto *other = dynamic_cast<JsonElement *>(&object);
  return other && kind == other->kind && text == other->text && areEqual(context, items, other->items) &&
         areEqual(context, members, other->members);
}

static JsonElement &make(Context &context, int64_t kind) noexcept {
  return JsonElement::make(context, static_cast<JsonElement::Kind>(kind));
}

/// Takes an element, a box or null.
static JsonElement &elementOf(Context &context, ScriptObject *value) {
  if (auto *element = dynamic_cast<JsonElement *>(value))
    return *element;
  if (!value)
    return make(context, JsonElement::Null);
  const Box *boxed = asBox(value);
  if (!boxed || (boxed->storage > Type::BigNumber && boxed->storage != Type::String))
    throwClassCast(value->className(), "com.google.gson.JsonPrimitive");
  bool isText = boxed->storage == Type::String || boxed->name == "java.lang.Character";
  auto kind = isText                            ? JsonElement::String
              : boxed->storage == Type::Boolean ? JsonElement::Boolean
                                                : JsonElement::Number;
  return JsonElement::make(context, kind, value->toString(context));
}

static bool isOfKinds(const JsonElement &element, int64_t first, int64_t last) noexcept {
  return element.kind >= first && element.kind <= last;
}
static JsonElement *as(Context &context, JsonElement *element, int64_t first, int64_t last) {
  if (element && !isOfKinds(*element, first, last)) {
    Str wanted = first == JsonElement::Object  ? "Object"
                 : first == JsonElement::Array ? "Array"
                                               : "Primitive";
    throwJava("java.lang.IllegalStateException",
              fmt::format("Not a JSON {}: {}", wanted, element->toString(context)));
  }
  return element;
}
/// An array of one item stands for that item.
static Str primitiveText(const JsonElement &element) {
  if (element.items && element.items->size() == 1)
    return primitiveText(*static_cast<JsonElement *>(element.items->array->items()[0].object));
  if (!isOfKinds(element, JsonElement::Boolean, JsonElement::String))
    throwJava("java.lang.UnsupportedOperationException",
              fmt::format("a {} has no value", element.className()));
  return element.text;
}
static List &itemsOf(JsonElement &array) noexcept { return *array.items; }
static Map &membersOf(JsonElement &object) noexcept { return *object.members; }
KTRC_BUILTIN(java_json_new, make, Reads);
KTRC_BUILTIN(java_json_of, elementOf, Reads);
KTRC_BUILTIN(java_json_is, isOfKinds, Reads);
KTRC_BUILTIN(java_json_as, as, Reads);
KTRC_BUILTIN(java_json_value, primitiveText, Reads);
KTRC_BUILTIN(java_json_items, itemsOf, Reads);
KTRC_BUILTIN(java_json_members, membersOf, Reads);

KTRC_JAVA_CLASS(JsonElement, "com.google.gson.JsonElement", Object, R"(
  boolean isJsonNull() = java.json_is($0, 0, 0)
  boolean isJsonPrimitive() = java.json_is($0, 1, 3)
  boolean isJsonArray() = java.json_is($0, 4, 4)
  boolean isJsonObject() = java.json_is($0, 5, 5)
  JsonPrimitive getAsJsonPrimitive() = java.json_as($0, 1, 3)
  JsonArray getAsJsonArray() = java.json_as($0, 4, 4)
  JsonObject getAsJsonObject() = java.json_as($0, 5, 5)
  String getAsString() = java.json_value($0)
  boolean getAsBoolean() = java.parse_boolean(java.json_value($0))
  double getAsDouble() = java.parse_double(java.json_value($0))
  float getAsFloat() = java.parse_float(java.json_value($0))
  long getAsLong() = big.to_integer(java.big_parse(java.json_value($0)))
  int getAsInt() = java.to_int(big.to_integer(java.big_parse(java.json_value($0))))
  BigDecimal getAsBigDecimal() = java.big_parse(java.json_value($0))
)");
KTRC_JAVA_CLASS(JsonNull, "com.google.gson.JsonNull : JsonElement", Object,
                "static Self INSTANCE = java.json_new(0)");
KTRC_JAVA_CLASS(JsonPrimitive, "com.google.gson.JsonPrimitive : JsonElement", Object, R"(
  new(Object) = java.json_of(java.present($0))
  boolean isBoolean() = java.json_is($0, 1, 1)
  boolean isNumber() = java.json_is($0, 2, 2)
  boolean isString() = java.json_is($0, 3, 3)
)");
KTRC_JAVA_CLASS(JsonArray, "com.google.gson.JsonArray : JsonElement", Object, R"(
  new() = java.json_new(4)
  int size() = java.size(java.json_items($0))
  JsonElement get(int) = java.list_get(java.json_items($0), $1)
  JsonElement set(int, JsonElement?) = java.list_set(java.json_items($0), $1, java.json_of($2))
  JsonElement remove(int) = java.list_remove(java.json_items($0), $1)
  void add(Object) = java.add(java.json_items($0), java.json_of($1))
  void addAll(JsonArray) = java.add_all(java.json_items($0), java.items(java.json_items($1)))
  boolean contains(JsonElement?) = java.contains(java.json_items($0), $1)
  Iterator iterator() = java.iterator(java.json_items($0))
)");
KTRC_JAVA_CLASS(JsonObject, "com.google.gson.JsonObject : JsonElement", Object, R"(
  new() = java.json_new(5)
  int size() = java.map_size(java.json_members($0))
  boolean has(Object) = value.is_present(java.map_find(java.json_members($0), $1))
  JsonElement get(Object) = java.map_get(java.json_members($0), $1, null:Object)
  JsonPrimitive getAsJsonPrimitive(Object) = java.json_as(java.map_get(java.json_members($0), $1, null:Object), 1, 3)
  JsonArray getAsJsonArray(Object) = java.json_as(java.map_get(java.json_members($0), $1, null:Object), 4, 4)
  JsonObject getAsJsonObject(Object) = java.json_as(java.map_get(java.json_members($0), $1, null:Object), 5, 5)
  void add(Object, JsonElement?) = java.map_put(java.json_members($0), java.present($1), java.json_of($2), true)
  void addProperty(Object, Object) = java.map_put(java.json_members($0), java.present($1), java.json_of($2), true)
  JsonElement remove(Object) = java.entry_value(java.map_remove(java.json_members($0), $1))
  Set keySet() = java.map_view('java.util.Set', java.json_members($0), 0)
  Set entrySet() = java.map_view('java.util.Set', java.json_members($0), 2)
)");

} // namespace ktrc::java
