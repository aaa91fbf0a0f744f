// Values on their way between a script and Java.
#include "runtime/java/box.h"
#include "runtime/quickjs/java_bridge.h"
#include "runtime/quickjs/property_order.h"

#include <cmath>

namespace ktrc::quickjs {

using java::JavaType;
using java::TypedValue;

namespace {

/// A script's object that Java holds, as in a map. It comes back as itself.
class ScriptValue final : public Managed<ScriptValue> {
public:
  static constexpr Str name = "org.mozilla.javascript.Scriptable";

  void hold(Engine &owner, JSValue held) {
    engine = &owner;
    value = owner.copy(held);
  }
  Str className() const override { return name; }
  Str toString(Context &) override { return engine->text(value); }
  int32_t hashCode(Context &) override { return static_cast<int32_t>(identity() >> 4); }
  bool equals(Context &, ScriptObject &other) override {
    return other.className() == name && static_cast<ScriptValue &>(other).identity() == identity();
  }

  Handle value;

private:
  uintptr_t identity() const { return reinterpret_cast<uintptr_t>(JS_VALUE_GET_PTR(JSValue(value))); }

  Engine *engine = nullptr;
};

bool comparesByValue(Type storage) {
  return storage == Type::String || storage == Type::Integer || storage == Type::Number ||
         storage == Type::Boolean || storage == Type::BigNumber;
}

Str bytesOf(const TypedValue &held) {
  const Value &value = held.value;
  return holdsBytes(held.type->storage)
             ? value.text()
             : Str(reinterpret_cast<const char *>(&value.integer), sizeof value.integer);
}

} // namespace

size_t JavaBridge::SameValue::operator()(const TypedValue &value) const {
  return std::hash<Str>()(bytesOf(value));
}
bool JavaBridge::SameValue::operator()(const TypedValue &a, const TypedValue &b) const {
  return a.type == b.type && bytesOf(a) == bytesOf(b);
}

const TypedValue *javaValueOf(JSValue value) {
  JSClassID id;
  void *cell = JS_GetAnyOpaque(value, &id);
  return id == JavaObjectClass || id == JavaArrayClass ? static_cast<const TypedValue *>(cell) : nullptr;
}

Handle JavaBridge::wrap(TypedValue value) {
  value = java::withActualType(value);
  const JavaType &type = *value.type;
  if (value.value.isNull())
    return type.isPrimitive() ? Handle() : Handle::null();
  if (type.isPrimitive())
    return primitiveOf(value, true);
  if (type.storage == Type::Object && java::objectIn(value.value)->className() == ScriptValue::name)
    return engine.copy(static_cast<ScriptValue *>(value.value.object)->value);
  if (auto known = comparesByValue(type.storage) ? shared.find(value) : shared.end(); known != shared.end())
    return engine.copy(known->second->wrapper);

  Handle wrapper = engine.own(
      JS_NewObjectProtoClass(engine.js, prototypeFor(type), type.item ? JavaArrayClass : JavaObjectClass));
  attach(wrapper, value);
  return wrapper;
}

void JavaBridge::attach(JSValue wrapper, TypedValue value) {
  const JavaType &type = *value.type;
  bool hasBytes = holdsBytes(type.storage);
  void *memory = js_malloc(engine.js, sizeof(Cell) + (hasBytes ? value.value.size + overread : 0));
  if (!memory)
    throw Thrown();
  auto *cell = new (memory) Cell{value, wrapper};
  JS_SetOpaque(wrapper, cell);
  if (hasBytes) {
    cell->held.value.object = cell + 1;
    value.value.text().copy(reinterpret_cast<char *>(cell + 1), value.value.size);
  }
  if (comparesByValue(type.storage)) {
    shared.emplace(cell->held, cell);
  } else if (type.storage == Type::Object) {
    cell->previous = &roots;
    cell->next = roots.next;
    cell->next->previous = roots.next = cell;
  }
}

void JavaBridge::finalize(JSRuntime *runtime, JSValue wrapper) {
  JSClassID id;
  auto *cell = static_cast<Cell *>(JS_GetAnyOpaque(wrapper, &id));
  if (!cell)
    return;
  if (comparesByValue(cell->held.type->storage))
    static_cast<Engine *>(JS_GetRuntimeOpaque(runtime))->java->shared.erase(cell->held);
  cell->previous->next = cell->next;
  cell->next->previous = cell->previous;
  js_free_rt(runtime, cell);
}

void JavaBridge::collectIfDue() {
  heap.collectIfDue([&](Collector &collector) {
    for (Cell *cell = roots.next; cell != &roots; cell = cell->next)
      collector.visitRoot(cell->held.value);
  });
}

void JavaBridge::releaseScriptValues() { heap.arena().reset(); }

Handle JavaBridge::primitiveOf(TypedValue value, bool prefersNumber) {
  static const JavaType &number = java::type("Number");
  const JavaType &type = *value.type;
  if (type.storage == Type::Boolean)
    return Handle::of(value.value.integer != 0);
  if (type.isPrimitive() || (prefersNumber && type.counterpart))
    return Handle::number(type.storage == Type::Number ? value.value.number
                                                       : static_cast<double>(value.value.integer));
  Handle text = engine.string(java::textOf(engine.context, value));
  return prefersNumber && type.isSubtypeOf(number) ? Handle::number(engine.number(text)) : std::move(text);
}

const JavaType &JavaBridge::typeOfArgument(JSValue value, bool objectsAreText) const {
  static const JavaType &nullType = java::type("null"), &object = java::type("Object");
  if (const TypedValue *held = javaValueOf(value))
    return *held->type;
  if (JS_IsNull(value))
    return nullType;
  if (JS_IsNumber(value))
    return java::scriptType(Type::Number);
  if (JS_IsBool(value) || (objectsAreText && JS_GetClassID(value) == BooleanWrapperClass))
    return java::scriptType(Type::Boolean);
  if (timeOfDate(value))
    return java::scriptType(Type::Date);
  return JS_IsObject(value) && !objectsAreText ? object : java::scriptType(Type::String);
}

TypedValue JavaBridge::unwrap(JSValue value, const JavaType &wanted) {
  static const JavaType &object = java::type("Object");
  if (const TypedValue *held = javaValueOf(value))
    return *held;
  if (wanted.item && JS_GetClassID(value) == ArrayClass) {
    std::vector<Handle> alive;
    std::vector<TypedValue> items;
    for (uint32_t i = 0, length = engine.lengthOf(value); i < length; ++i)
      items.push_back(unwrap(alive.emplace_back(engine.item(value, i)), *wanted.item));
    return java::makeArray(engine.context, *wanted.item, items);
  }
  const JavaType &type = typeOfArgument(value, &wanted != &object);
  if (&type == &object) {
    auto &holder = makeObject<ScriptValue>(engine.context);
    holder.hold(engine, value);
    return {&object, java::valueOf(&holder)};
  }
  if (type.kind == JavaType::Kind::Null)
    return {&type, {}};
  if (type.storage == Type::Boolean)
    return {&type, Value::ofInteger(engine.number(value) != 0)};
  if (type.storage == Type::Date && wanted.storage != Type::String) {
    double time = *timeOfDate(value);
    return {&type, Value::ofInteger(std::isnan(time) ? 0 : static_cast<int64_t>(time))};
  }
  bool wantsNumber =
      (wanted.isPrimitive() || wanted.counterpart) && JS_GetClassID(value) == NumberWrapperClass;
  if (type.storage == Type::Number || wantsNumber)
    return {&java::scriptType(Type::Number), Value::ofNumber(engine.number(value))};
  return {&java::scriptType(Type::String), Value::ofText(engine.text(value))};
}

static int findItem(JSContext *js, JSPropertyDescriptor *found, JSValue array, JSAtom name) {
  std::optional<uint32_t> index = indexOfAtom(name);
  TypedValue held = *javaValueOf(array);
  if (!index || *index >= java::arrayLength(held))
    return false;
  Engine &engine = Engine::of(js);
  bool succeeded = !found || engine.shield([&] {
    *found = {JS_PROP_WRITABLE | JS_PROP_ENUMERABLE,
              engine.java->wrap(java::arrayItem(engine.context, held, *index)).release(), JS_UNDEFINED,
              JS_UNDEFINED};
  });
  return succeeded ? true : -1;
}

static int listItems(JSContext *js, JSPropertyEnum **names, uint32_t *count, JSValue array) {
  *count = static_cast<uint32_t>(java::arrayLength(*javaValueOf(array)));
  *names = static_cast<JSPropertyEnum *>(js_malloc(js, (size_t{*count} + 1) * sizeof(JSPropertyEnum)));
  for (uint32_t i = 0; *names && i < *count; ++i)
    (*names)[i] = {true, JS_NewAtomUInt32(js, i)};
  return *names ? 0 : -1;
}

static int setItem(JSContext *js, JSValue array, JSAtom name, JSValue item, JSValue, int) {
  Engine &engine = Engine::of(js);
  bool succeeded = engine.shield([&] {
    std::optional<uint32_t> index = indexOfAtom(name);
    if (!index)
      fail("a Java array has no item `{}`", engine.text(engine.own(JS_AtomToString(js, name))));
    TypedValue held = *javaValueOf(array);
    java::setArrayItem(engine.context, held, *index, engine.java->unwrap(item, *held.type->item));
  });
  return succeeded ? true : -1;
}

void JavaBridge::addArrays() {
  static JSClassExoticMethods methods = {
      .get_own_property = findItem, .get_own_property_names = listItems, .set_property = setItem};
  JSClassDef arrays = {.class_name = "JavaArray", .finalizer = finalize, .exotic = &methods};
  checked(JS_NewClass(JS_GetRuntime(engine.js), JavaArrayClass, &arrays));
  arrayPrototype = JS_NewObjectProto(engine.js, engine.prototypeOf("Array"));
  engine.defineAccessor(arrayPrototype, "length", [](const Call &call) {
    const TypedValue *array = javaValueOf(call.self);
    return array && array->type->item ? Handle::number(static_cast<double>(java::arrayLength(*array)))
                                      : Handle();
  });
}

} // namespace ktrc::quickjs
