#include "runtime/quickjs/fields.h"

#include "runtime/base/ascii.h"
#include "runtime/number/big_number.h"
#include "runtime/number/java_number.h"
#include "runtime/quickjs/java_bridge.h"
#include "runtime/quickjs/property_order.h"
#include "runtime/time/date_format.h"

#include <charconv>

namespace ktrc::quickjs {

Handle scriptValueOf(Engine &engine, Value value, Type type) {
  if (value.isNull())
    return type == Type::Void ? Handle() : Handle::null();
  switch (type) {
  case Type::String:
    return engine.string(value.text());
  case Type::Boolean:
    return Handle::of(value.integer != 0);
  case Type::Integer:
    return Handle::number(static_cast<double>(value.integer));
  case Type::Number:
    return Handle::number(value.number);
  default:
    return engine.java->wrap({&java::fieldType(type), value});
  }
}

Handle scriptValueOf(Engine &engine, const javascript::Item &item) {
  using javascript::Kind;
  if (item.kind() == Kind::Array || item.kind() == Kind::Object)
    return scriptValueOf(engine, *static_cast<const javascript::Table *>(item.value.object));
  return item.kind() == Kind::Null ? Handle::null()
                                   : scriptValueOf(engine, item.value, javascript::storageOf(item.tag));
}

Handle scriptValueOf(Engine &engine, const javascript::Table &table) {
  if (table.isArray) {
    Handle array = engine.array();
    for (size_t index = 0; const javascript::Item &item : table.denseItems())
      engine.putItem(array, index++, scriptValueOf(engine, item));
    return array;
  }
  Handle object = engine.own(JS_NewObject(engine.js));
  for (const auto &[key, item] : table.properties()) {
    Handle value = scriptValueOf(engine, item);
    JSAtom name = engine.atom(key);
    int status = JS_DefinePropertyValue(engine.js, object, name, value.release(), JS_PROP_C_W_E);
    JS_FreeAtom(engine.js, name);
    checked(status);
  }
  return object;
}

static bool isNumeric(JSValue value) {
  return JS_IsNumber(value) || JS_GetClassID(value) == NumberWrapperClass;
}

/// Null unless the value is a Java object of that kind.
static const Value *javaValueAs(JSValue value, Type storage) {
  const java::TypedValue *held = javaValueOf(value);
  return held && held->type->storage == storage ? &held->value : nullptr;
}

[[noreturn]] static void refuse(Engine &engine, JSValue value, std::string_view wanted) {
  fail("cannot convert `{}` to {}", engine.text(value), wanted);
}

template <class T>
static T parsed(Engine &engine, JSValue value, std::string_view wanted) {
  Str text = javaValueOf(value) ? trimAscii(engine.text(value)) : engine.text(value);
  text.remove_prefix(text.starts_with('+') && !text.starts_with("+-"));
  T number{};
  auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
  if (problem != std::errc() || end != text.end())
    refuse(engine, value, wanted);
  return number;
}

static int64_t integerOf(Engine &engine, JSValue value) {
  if (isNumeric(value))
    return truncateToLong(engine.number(value));
  const Value *exact = javaValueAs(value, Type::Integer);
  return exact ? exact->integer : parsed<int64_t>(engine, value, "an Integer");
}

static double numberOf(Engine &engine, JSValue value) {
  if (isNumeric(value))
    return engine.number(value);
  if (const Value *exact = javaValueAs(value, Type::Number))
    return exact->number;
  if (!javaValueOf(value))
    refuse(engine, value, "a Number");
  return parsed<double>(engine, value, "a Number");
}

static BigNumber bigNumberOf(Engine &engine, JSValue value, Arena &arena) {
  if (isNumeric(value))
    return big::ofDouble(arena, engine.number(value));
  if (!javaValueOf(value))
    return big::ofInteger(arena, parsed<int64_t>(engine, value, "a BigNumber"));
  std::optional<BigNumber> number = big::parse(arena, engine.text(value));
  if (!number)
    refuse(engine, value, "a BigNumber");
  return *number;
}

static std::optional<Value> instantOf(JSValue value) {
  if (const Value *held = javaValueAs(value, Type::Date))
    return *held;
  if (const Value *held = javaValueAs(value, Type::Timestamp))
    return Value::ofInteger(held->integer);
  std::optional<double> time = timeOfDate(value);
  return time ? std::optional(Value::ofInteger(truncateToLong(*time))) : std::nullopt;
}

Value dateOf(Engine &engine, JSValue value) {
  std::optional<Value> instant = instantOf(value);
  if (!instant)
    refuse(engine, value, "a date");
  return *instant;
}

static Value resultDateOf(Engine &engine, JSValue value) {
  if (std::optional<Value> instant = instantOf(value))
    return *instant;
  if (!javaValueOf(value))
    return Value::ofInteger(
        roundToLong(isNumeric(value) ? engine.number(value) : parsed<double>(engine, value, "a Date")));
  static const DateFormat format("yyyy/MM/dd HH:mm:ss.SSS", Locale::byDefault(), TimeZone::byDefault(), true);
  std::optional<int64_t> millis = format.parse(engine.text(value));
  if (!millis)
    refuse(engine, value, "a Date");
  return Value::ofInteger(*millis);
}

Value resultOf(Engine &engine, JSValue value, Type type, Arena &arena) {
  if (JS_IsNull(value) || (JS_IsUndefined(value) && type != Type::String))
    return {};
  switch (type) {
  case Type::Integer:
    return Value::ofInteger(integerOf(engine, value));
  case Type::Number:
    return Value::ofNumber(numberOf(engine, value));
  case Type::BigNumber:
    return Value::ofText(bigNumberOf(engine, value, arena).encoded);
  case Type::Boolean:
    if (!JS_IsBool(value) && JS_GetClassID(value) != BooleanWrapperClass && !javaValueAs(value, type))
      refuse(engine, value, "a Boolean");
    return Value::ofInteger(engine.number(value) != 0);
  case Type::Date:
    return resultDateOf(engine, value);
  case Type::Timestamp:
    return javaValueAs(value, type) ? *javaValueAs(value, type) : dateOf(engine, value);
  case Type::Binary: {
    const java::JavaType &bytes = java::fieldType(type);
    return arena.copy(java::convert(engine.context, engine.java->unwrap(value, bytes), bytes), type);
  }
  default:
    return Value::ofText(engine.text(value, arena));
  }
}

Value rowItemOf(Engine &engine, JSValue value, Type type, Arena &arena) {
  if (JS_IsUndefined(value))
    return {};
  if (const Value *same = javaValueAs(value, type))
    return arena.copy(*same, type);
  if (const Value *number = javaValueAs(value, Type::Number))
    return resultOf(engine, Handle::number(number->number), type, arena);
  return resultOf(engine, value, type, arena);
}

} // namespace ktrc::quickjs
