// Under Nashorn a number that is merely moved keeps its Java type, and arithmetic on it gives a DOUBLE. So
// numbers enter as doubles, and the upper half of the value's tag, which the pinned QuickJS copies but never
// reads, says which field each one is. Whatever is computed has a fresh tag.
#include "runtime/streamsets/script/fields.h"

#include "runtime/base/error.h"

#include <algorithm>

namespace ktrc::streamsets {

using quickjs::checked;

namespace {

enum : JSClassID { MissingKeysClass = 80, WrappedFieldClass };
constexpr int typeShift = 32, indexShift = 40;
constexpr size_t mostNumbers = size_t{1} << 23;

/// A date, a byte array or a typed null.
struct Wrapped {
  Field field;
  std::string bytes;
};

const Wrapped *unwrap(JSValue value) {
  return static_cast<Wrapped *>(JS_GetOpaque(value, WrappedFieldClass));
}

} // namespace

Str scriptText(JSContext *js, Arena &arena, JSValue value) {
  size_t size;
  const char *bytes = JS_ToCStringLen(js, &size, value);
  if (!bytes)
    throw quickjs::Thrown();
  Str copied = arena.copy({bytes, size});
  JS_FreeCString(js, bytes);
  return copied;
}

Handle ScriptFields::missingKeys(JSContext *js) {
  static JSClassExoticMethods methods = {
      .get_property = [](JSContext *, JSValue, JSAtom, JSValue) { return JS_NULL; }};
  JSClassDef missing = {.class_name = "Map", .exotic = &methods};
  if (!JS_IsRegisteredClass(JS_GetRuntime(js), MissingKeysClass))
    checked(JS_NewClass(JS_GetRuntime(js), MissingKeysClass, &missing));
  return {js, JS_NewObjectProtoClass(js, JS_NULL, MissingKeysClass)};
}

ScriptFields::ScriptFields(JSContext *js, JSValue prototypes)
    : js(js), map(js, JS_GetPropertyStr(js, prototypes, "map")),
      listMap(js, JS_GetPropertyStr(js, prototypes, "listMap")),
      list(js, JS_GetPropertyStr(js, prototypes, "list")),
      date(js, JS_GetPropertyStr(js, prototypes, "date")) {
  JSClassDef wrapped = {.class_name = "Field",
                        .finalizer = [](JSRuntime *, JSValue value) { delete unwrap(value); }};
  checked(JS_NewClass(JS_GetRuntime(js), WrappedFieldClass, &wrapped));
  auto getTime = [](JSContext *js, JSValue self, int, JSValue *) {
    return unwrap(self) ? __JS_NewFloat64(js, static_cast<double>(unwrap(self)->field.integer))
                        : JS_UNDEFINED;
  };
  checked(JS_DefinePropertyValueStr(js, date, "getTime", JS_NewCFunction(js, getTime, "getTime", 0), 0));
}

Handle ScriptFields::wrap(const Field &field, JSValue prototype) const {
  Handle object(js, JS_NewObjectProtoClass(js, prototype, WrappedFieldClass));
  JS_SetOpaque(object, new Wrapped{field, std::string(field.size ? field.text() : Str())});
  return object;
}

Handle ScriptFields::newList() const {
  Handle array(js, JS_NewArray(js));
  checked(JS_SetPrototype(js, array, list));
  return array;
}

Handle ScriptFields::toScript(Arena &arena, const Field &field) {
  if (field.isNull)
    return Handle::null();
  if (field.isNumeric()) {
    JSValue value = __JS_NewFloat64(js, converted(arena, field, FieldType::Double).number);
    value.tag |= int64_t(field.type) << typeShift | int64_t(numbers.size() % mostNumbers) << indexShift;
    numbers.push_back(field);
    return {js, value};
  }
  if (field.type == FieldType::Boolean)
    return Handle::of(field.integer);
  if (field.isDate() || field.type == FieldType::ByteArray)
    return wrap(field, field.isDate() ? JSValue(date) : JS_NULL);
  if (!field.isContainer())
    return scriptString(js, field.text());

  Handle container = field.isMap()
                         ? Handle(js, JS_NewObjectProto(js, field.type == FieldType::Map ? map : listMap))
                         : newList();
  for (const Member &member : field.members()) {
    JSValue value = toScript(arena, member.value).release();
    JSAtom key = field.isMap() ? JS_NewAtomLen(js, member.name.data(), member.name.size())
                               : JS_NewAtomUInt32(js, &member - field.children);
    checked(JS_DefinePropertyValue(js, container, key, value, JS_PROP_C_W_E));
    JS_FreeAtom(js, key);
  }
  return container;
}

Field ScriptFields::numberFromScript(Arena &arena, JSValue value) const {
  if (JS_VALUE_GET_TAG(value) == JS_TAG_INT)
    return Field::of(FieldType::Integer, JS_VALUE_GET_INT(value));
  Field computed = Field::ofNumber(JS_VALUE_GET_FLOAT64(value));
  auto type = static_cast<FieldType>(value.tag >> typeShift);
  if (!Field::null(type).isNumeric())
    return computed;
  // The field has all its digits, but is gone if the value was kept in `state` from an earlier run.
  size_t index = value.tag >> indexShift;
  bool isKnown = index < numbers.size() && numbers[index].type == type &&
                 converted(arena, numbers[index], FieldType::Double).number == computed.number;
  return isKnown ? numbers[index] : converted(arena, computed, type);
}

Field ScriptFields::mapFromScript(Arena &arena, JSValue object, const Field *earlier, int depth) {
  struct Keys {
    ~Keys() { JS_FreePropertyEnum(js, names, count); }
    JSContext *js;
    JSPropertyEnum *names = nullptr;
    uint32_t count = 0;
  } keys{js};
  checked(
      JS_GetOwnPropertyNames(js, &keys.names, &keys.count, object, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY));
  std::span<const Member> before =
      earlier && earlier->isMap() ? earlier->members() : std::span<const Member>();
  size_t base = stack.size();
  bool hasMoved = false;
  for (size_t i = 0; i < keys.count; ++i) {
    Str name = scriptText(js, arena, Handle(js, JS_AtomToString(js, keys.names[i].atom)));
    bool isInPlace = i < before.size() && before[i].name == name;
    hasMoved |= i < before.size() && !isInPlace;
    Field value = fromScript(arena, Handle(js, JS_GetProperty(js, object, keys.names[i].atom)),
                             isInPlace ? &before[i].value
                             : earlier ? earlier->find(name)
                                       : nullptr,
                             depth + 1);
    stack.push_back({name, value});
  }
  Handle prototype(js, JS_GetPrototype(js, object));
  bool isListMap = JS_StrictEq(js, prototype, listMap);
  std::span<Member> members = std::span(stack).subspan(base);
  // JavaScript lists keys that look like numbers first, which a Java map does not.
  if (hasMoved && (isListMap || JS_StrictEq(js, prototype, map)) &&
      std::ranges::any_of(members, [](const Member &member) { return member.name < ":"; }))
    std::ranges::stable_sort(members, {}, [&](const Member &member) {
      return std::ranges::find(before, member.name, &Member::name);
    });
  Field field = Field::ofMembers(arena, members, isListMap ? FieldType::ListMap : FieldType::Map);
  stack.resize(base);
  return field;
}

Field ScriptFields::fromScript(Arena &arena, JSValue value, const Field *earlier, int depth) {
  if (depth > 1000)
    fail("the record holds itself, or is nested more than 1,000 deep");
  if (JS_IsNull(value))
    return Field::null(earlier ? earlier->type : FieldType::String);
  if (JS_IsBool(value))
    return Field::ofFlag(JS_VALUE_GET_BOOL(value));
  if (JS_IsNumber(value))
    return numberFromScript(arena, value);
  if (!JS_IsObject(value)) {
    Str text = scriptText(js, arena, value);
    return earlier && earlier->type == FieldType::Char && earlier->text() == text ? *earlier
                                                                                  : Field::ofText(text);
  }
  if (const Wrapped *wrapped = unwrap(value))
    return wrapped->field.isNull     ? wrapped->field
           : wrapped->field.isDate() ? Field::of(FieldType::DateTime, wrapped->field.integer)
                                     : Field::ofText(arena.copy(wrapped->bytes), FieldType::ByteArray);
  if (!checked(JS_IsArray(js, value)))
    return mapFromScript(arena, value, earlier, depth);

  uint32_t length;
  checked(JS_ToUint32(js, &length, Handle(js, JS_GetPropertyStr(js, value, "length"))));
  Member *items = arena.allocateArray<Member>(length);
  for (uint32_t i = 0; i < length; ++i)
    items[i] = {{},
                fromScript(arena, Handle(js, JS_GetPropertyUint32(js, value, i)),
                           earlier && i < earlier->members().size() ? &earlier->children[i].value : nullptr,
                           depth + 1)};
  return {FieldType::List, false, length, {.children = items}};
}

} // namespace ktrc::streamsets
