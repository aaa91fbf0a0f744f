// Compiler: assignments, casts, and the tests of a value's class.
#include "frontend/java/compiler.h"
#include "frontend/java/promotion.h"

#include <fmt/core.h>

namespace ktrc::frontend::janino {

JavaValue Compiler::concrete(const Operand &operand) {
  if (operand.row)
    return {operand.type, boxRow(*operand.row)};
  return {operand.actual ? operand.actual : operand.type, operand.value};
}

Ref Compiler::plain(const Operand &operand) {
  JavaValue value = concrete(operand);
  return operand.actual ? emitConversion(b, value, *operand.type).value() : value.value;
}

Operand Compiler::defaultOf(const JavaType &type) {
  if (type.storage == Type::Void)
    return {&type};
  return {&type, type.isPrimitive() ? b.constant(type.storage, Value::ofInteger(0)) : b.null(type.storage)};
}

Operand Compiler::assignable(const Operand &operand, const JavaType &to) {
  const JavaType &from = *operand.type;
  if (java::isAssignable(from, to))
    return cast(operand, to);
  // A constant that fits may be narrowed.
  const JavaType &narrow = unboxed(to);
  if (java::rankOf(from) >= java::rankOf(java::type("int")) &&
      java::rankOf(narrow) > java::rankOf(java::type("int")))
    if (std::optional<int64_t> value = constantInteger(operand.value))
      if (constantInteger(call("java.to_" + narrow.name, {operand.value})) == value)
        return {&to, operand.value};
  fail(fmt::format("expected {}, but this is {}{}", simpleName(to), simpleName(from),
                   to.isSubtypeOf(from) || (java::rankOf(from) && java::rankOf(to)) ? "; cast it" : ""));
}

Operand Compiler::cast(Operand operand, const JavaType &to) {
  if (operand.type == &to)
    return operand;
  JavaValue value = concrete(operand);
  const JavaType &from = *value.type, &box = boxed(from);
  if (from.storage == Type::Void)
    fail("this gives no value");
  bool isHandleCast = frame->owner->isLibrary() && from.storage == Type::Integer &&
                      to.storage == Type::Integer && (program.classOf(from) || program.classOf(to));
  if (&from == &to || isHandleCast ||
      (from.counterpart == &to && (from.isPrimitive() || constantInteger(value.value))))
    return {&to, value.value};
  if (std::optional<Value> known = b.constantValue(value.value);
      known && known->isNull() && !to.isPrimitive() && (from.isSubtypeOf(to) || to.isSubtypeOf(from)))
    return defaultOf(to);
  if (to.storage == Type::Object && box.storage != Type::Object && box.isSubtypeOf(to))
    return {&to, value.value, &box};
  if (operand.actual && !java::isAssignable(from, to))
    value = {operand.type, plain(operand)};

  if (value.type->storage == Type::Object && to.storage == Type::Object && !value.type->isSubtypeOf(to)) {
    // The table knows nothing of the subclasses that the program declares.
    when(isOwnInstance(value.value, to), {}, [&] { emitConversion(b, value, to); });
    return {&to, value.value};
  }
  if (std::optional<Ref> converted = emitConversion(b, value, to))
    return {&to, *converted};
  fail(fmt::format("{} cannot be cast to {}", simpleName(*operand.type), simpleName(to)));
}

Ref Compiler::isOwnInstance(Ref object, const JavaType &type) {
  std::string names;
  for (const Class &each : program.classes)
    if (facts.instantiated.contains(&each) && each.type.isSubtypeOf(type))
      names += each.type.name + ' ';
  return names.empty() ? b.boolean(false) : b.call("java.is_instance", {object, b.string(names)});
}

Ref Compiler::isInstance(const Operand &operand, const JavaType &type) {
  if (operand.type->isPrimitive() || type.isPrimitive())
    fail("`instanceof` needs an object and a class");
  JavaValue value = concrete(operand);
  Ref known = emitInstanceOf(b, value, type);
  return value.type->storage == Type::Object ? call("boolean.or", {known, isOwnInstance(value.value, type)})
                                             : known;
}

Ref Compiler::isNull(const Operand &operand) {
  if (madeArrays.contains(operand.value))
    return b.boolean(false);
  return operand.row ? call("boolean.not", {read(operand.row->isPresent)})
                     : call("value.is_null", {operand.value});
}

void Compiler::checkPresent(const Operand &operand, std::string_view what) {
  if (!operand.row && operand.value == frame->self.value)
    return;
  when(isNull(operand), [&] { b.call("java.throw_null", {b.string(what)}); });
}

void Compiler::throwNew(std::string_view className, Ref message) {
  b.call("java.throw", {b.call("java.throwable", {b.string(className), message, b.null(Type::Object)})});
}

Ref Compiler::condition(const Operand &operand) { return assignable(operand, java::type("boolean")).value; }

Ref Compiler::textOf(const Operand &operand) {
  JavaValue value = concrete(operand);
  const JavaType &string = java::type("String");
  if (value.type->storage == Type::Void)
    fail("this gives no value");
  if (std::optional<Value> known = b.constantValue(value.value); known && !known->isNull()) {
    if (value.type == &string)
      return value.value;
    if (value.type->name == "int" || value.type->name == "long")
      return b.string(std::to_string(known->integer));
  }
  if (mayHoldOwnText(*value.type))
    return callNamed({&program.findClass("ktrc.Printing")->type}, "text", {operand}).value;
  if (!overrides(*value.type, "toString"))
    return emitText(b, value);
  Ref text = b.variable(b.null(Type::String));
  when(isNull(operand), {}, [&] { b.set(text, callNamed(operand, "toString", {}).value); });
  return emitText(b, {&string, b.get(text)});
}

Ref Compiler::fieldValue(const Operand &operand, const FieldMeta &field, bool isStrict) {
  const JavaType &wanted = java::fieldType(field.type);
  JavaValue value = concrete(operand);
  if (&boxed(*value.type) == &wanted ||
      (&boxed(*value.type) == &java::type("Integer") && field.type == Type::Integer))
    return value.value;
  if (std::optional<Value> known = b.constantValue(value.value); known && known->isNull())
    return b.null(wanted.storage);
  return b.callAs(wanted.storage, "java.field_value",
                  {emitConversion(b, value, java::type("Object")).value(), b.string(wanted.name),
                   b.string(field.name), b.boolean(isStrict)});
}

} // namespace ktrc::frontend::janino
