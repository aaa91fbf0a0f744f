// JavaScript's conversions, and Kettle's from a script's value to a field.
#include "frontend/javascript/native/compiler.h"

#include <fmt/core.h>

#include <cmath>

namespace ktrc::frontend::js {

static bool isA(JavaValue value, std::string_view name) { return value.type->isSubtypeOf(java::type(name)); }

JsValue Compiler::toPrimitive(const JsValue &value, Hint hint) {
  JsValue bare = unwrap(value);
  if (bare.shapes.every(isPrimitive))
    return bare;
  return dispatch(bare, [&](const JsValue &single) {
    if (isPrimitive(single.shape()))
      return single;
    if (single.kind() == Kind::Java) {
      JavaValue object = javaValue(single);
      if (hint == Hint::Number && isA(object, "Number"))
        return callJava(single, "doubleValue", {});
      if (hint == Hint::None && object.type->storage == Type::Boolean)
        return of(booleanShape, object.value);
      return of(stringShape, emitText(b, object));
    }
    bool prefersValue = single.kind() == Kind::Date
                            ? hint == Hint::Number
                            : hint != Hint::String && facts[single.shape()].named.contains("valueOf");
    JsValue result = callMethod(single, string(prefersValue ? "valueOf" : "toString"), {});
    if (result.shapes.any(isTable))
      refuse("a `toString` or `valueOf` that gives an object");
    return toPrimitive(result, hint);
  });
}

Ref Compiler::toBoolean(const JsValue &value) {
  if (value.shapes.has(booleanShape | wrapperBit))
    warn("script-field-is-object",
         "tests a Boolean field, which is an object and so counts as true even when "
         "it is false; compare it with `== true`");
  if (value.shapes.every([](Shape shape) { return isNullish(shape) || !isPrimitive(shape); }))
    return negate(test(value, isNullish));
  return dispatchTo(Type::Boolean, value, [&](const JsValue &single) {
    if (single.is(booleanShape))
      return single.payload();
    if (single.is(stringShape))
      return negate(call("string.is_empty", {single.payload()}));
    if (!single.is(numberShape))
      return b.boolean(!isNullish(single.shape()));
    return single.whole() != Ref::None ? call("integer.to_boolean", {single.whole()})
                                       : call("js.is_truthy", {single.payload()});
  });
}

Ref Compiler::toText(const JsValue &value) {
  return dispatchTo(Type::String, unwrap(value), [&](const JsValue &single) {
    switch (single.kind()) {
    case Kind::Undefined:
      return b.string("undefined");
    case Kind::Null:
      return b.string("null");
    case Kind::Boolean:
      return b.call("value.select", {single.payload(), b.string("true"), b.string("false")});
    case Kind::Number:
      return single.whole() != Ref::None ? call("integer.java_text", {single.whole()})
                                         : call("js.number_text", {single.payload()});
    case Kind::String:
      return single.payload();
    default:
      return toText(toPrimitive(single, Hint::String));
    }
  });
}

JsValue Compiler::toNumeric(const JsValue &value) {
  return dispatch(unwrap(value), [&](const JsValue &single) {
    switch (single.kind()) {
    case Kind::Undefined:
      return number(NAN);
    case Kind::Null:
      return number(0);
    case Kind::Boolean:
      return whole(b.callAs(Type::Integer, "value.reinterpret", {single.payload()}), 1);
    case Kind::Number:
      return single;
    case Kind::String:
      return of(numberShape, call("js.text_number", {single.payload()}));
    default:
      return toNumeric(toPrimitive(single, Hint::Number));
    }
  });
}

Ref Compiler::toInteger(const JsValue &value) {
  return dispatchTo(Type::Integer, unwrap(value), [&](const JsValue &single) {
    JsValue numeric = toNumeric(single);
    return numeric.whole() != Ref::None ? numeric.whole() : call("number.truncate", {numeric.payload()});
  });
}

Ref Compiler::toInt32(const JsValue &value) {
  return dispatchTo(Type::Integer, unwrap(value), [&](const JsValue &single) {
    JsValue numeric = toNumeric(single);
    return numeric.whole() != Ref::None ? call("js.wrap_int32", {numeric.whole()})
                                        : call("js.to_int32", {numeric.payload()});
  });
}

Ref Compiler::toType(const JsValue &value, Type type) {
  if (value.isSingle() && value.kind() >= Kind::Array && storageOf(value.shape()) == type)
    return value.payload();
  switch (type) {
  case Type::String:
    return toText(value);
  case Type::Number:
  case Type::Any:
    return toNumber(value);
  case Type::Integer:
    return toInteger(value);
  case Type::Boolean:
    return toBoolean(value);
  default:
    return dispatchTo(type, value, [&](const JsValue &single) {
      if (isNullish(single.shape()))
        return b.null(type);
      if (storageOf(single.shape()) == type)
        return single.payload();
      if (type == Type::Date && single.kind() == Kind::Date)
        return b.callAs(type, "value.reinterpret", {toInteger(single)});
      if (single.kind() == Kind::Java)
        if (std::optional<Ref> converted = emitConversion(b, javaValue(single), java::fieldType(type)))
          return *converted;
      raise("InternalError", call("string.concat", {b.string("Cannot convert "), toText(single),
                                                    b.string(" to " + java::fieldType(type).name)}));
    });
  }
}

Ref Compiler::toField(const JsValue &value, const FieldMeta &field) {
  Type type = field.type;
  return dispatchTo(field.storedType(), unwrap(value), [&](const JsValue &single) {
    Kind kind = single.kind();
    if (kind == Kind::Null || type == Type::Void || (kind == Kind::Undefined && type != Type::String))
      return b.null(field.storedType());
    if (kind == Kind::Record)
      return toField(callLibrary("asResult", single, {string(kettleTypeName(type))}), field);
    if (type == Type::String)
      return toText(single);
    if (kind == Kind::Java && storageOf(single.shape()) == type)
      return single.payload();
    if (kind == Kind::Boolean && type == Type::Boolean)
      return single.payload();
    bool isDate = kind == Kind::Date || (kind == Kind::Java && isA(javaValue(single), "java.util.Date"));
    if (type == Type::Timestamp && isDate)
      return call("convert.date_to_timestamp", {toType(single, Type::Date)});
    if (type == Type::Date && (isDate || (kind == Kind::Java && storageOf(single.shape()) == Type::Object)))
      return toType(single, type);
    if (kind == Kind::Number && type == Type::Integer)
      return toInteger(single);
    if (kind == Kind::Number && type == Type::Number)
      return toNumber(single);
    if (kind == Kind::Number && type == Type::Date)
      return b.callAs(type, "value.reinterpret", {call("number.round", {toNumber(single)})});
    if (kind == Kind::Number && type == Type::BigNumber)
      return located([&] { return call("big.of_number", {withFraction(single).payload()}); });

    Ref text = toText(single), name = b.string(field.name);
    if (kind == Kind::Java)
      text = call("string.trim", {text});
    bool isText = kind == Kind::String || kind == Kind::Java;
    if (isText && type == Type::Integer)
      return call("js.result_integer", {text, name});
    if (kind == Kind::String && type == Type::BigNumber)
      return call("big.of_integer", {call("js.result_integer", {text, name})});
    if (kind == Kind::String && type == Type::Date)
      return b.callAs(type, "value.reinterpret",
                      {call("number.round", {call("js.result_number", {text, name})})});
    if (kind == Kind::Java && type == Type::Number)
      return call("js.result_number", {text, name});
    if (kind == Kind::Java && type == Type::BigNumber)
      return callJava(javaName("java.math.BigDecimal"), "new", {of(stringShape, text)}).payload();
    if (kind == Kind::Java && storageOf(single.shape()) == Type::Object)
      return toType(single, type);
    b.call("js.refuse_result", {text, name, b.string(kettleTypeName(type))});
    throw Unreachable();
  });
}

} // namespace ktrc::frontend::js
