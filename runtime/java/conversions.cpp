// Writes the recipes that convert between Java's types, and from JavaScript's.
#include "runtime/java/primitive_rank.h"
#include "runtime/java/recipe.h"

#include <fmt/core.h>

namespace ktrc::java {

const std::string_view builtinsOfConversions =
    "java.box(); java.to_int(); java.script_number(); number.truncate(); number.java_text(); "
    "value.or_else(); "
    "script.number_text(); convert.timestamp_to_date(); string.of_code_point()";

namespace {

using Text = std::optional<std::string>;

/// The classes whose instances are of the type, as `java.is_instance` takes them.
std::string namesOfInstances(const JavaType &of) {
  const JavaType *item = &of;
  std::string brackets;
  for (; item->item; item = item->item)
    brackets += "[]";
  std::string names = of.name;
  for (const JavaType *each : allClasses())
    if (each != item && each->isSubtypeOf(*item))
      names += ' ' + each->name + brackets;
  return names;
}

Text betweenPrimitives(std::string value, const JavaType &from, const JavaType &to) {
  if (&from == &to)
    return value;
  if (!rankOf(from) || !rankOf(to))
    return std::nullopt;
  if (to.storage == Type::Number) {
    if (from.storage == Type::Integer)
      value = "integer.to_number(" + value + ")";
    return to.name == "float" ? "java.to_float(" + value + ")" : value;
  }
  if (from.storage == Type::Number)
    value = (to.name == "long" ? "number.truncate(" : "java.truncate_to_int(") + value + ")";
  return to.name == "long" || widens(from, to) ? value : fmt::format("java.to_{}({})", to.name, value);
}

Text convert(const std::string &value, const JavaType &from, const JavaType &to);

/// Rhino refuses a number that does not fit, where a cast would wrap it.
Text scriptNumberTo(const std::string &value, Type storage, const JavaType &to) {
  if (&to == &type("String"))
    return (storage == Type::Integer ? "integer.java_text(" : "script.number_text(") + value + ")";
  const JavaType &primitive = to.isPrimitive() ? to : to.counterpart ? *to.counterpart : type("double");
  const JavaType &widest = type(storage == Type::Integer ? "long" : "double");
  if (primitive.storage == Type::Integer) {
    int bits = primitive.name == "long"   ? 64
               : primitive.name == "int"  ? 32
               : primitive.name == "byte" ? 8
                                          : 16;
    std::string whole = storage == Type::Integer ? value : "java.script_whole(" + value + ")";
    if (bits == 64)
      return whole;
    int64_t least = primitive.name == "char" ? 0 : -(int64_t{1} << (bits - 1));
    return fmt::format("java.script_within({}, {}, {})", whole, least, least + (int64_t{1} << bits) - 1);
  }
  Text number = betweenPrimitives(value, widest, primitive);
  return number ? convert(*number, primitive, to) : number;
}

Text fromScript(const std::string &value, Type storage, const JavaType &to) {
  if (storage == Type::Integer || storage == Type::Number)
    return scriptNumberTo(value, storage, to);
  if (storage == Type::String && to.name == "char")
    return "java.script_char(" + value + ")";
  if (storage == Type::String && rankOf(to))
    return scriptNumberTo("java.script_number(" + value + ")", Type::Number, to);
  if (storage == Type::Date && rankOf(to))
    return scriptNumberTo("value.reinterpret:Integer(" + value + ")", Type::Integer, to);
  if (storage != Type::String && &to == &type("String"))
    return textRecipe(fieldType(storage));
  return convert(value, fieldType(storage), to);
}

Text betweenReferences(const std::string &value, const JavaType &from, const JavaType &to) {
  if (from.isSubtypeOf(to)) {
    if (from.storage == to.storage)
      return value;
    if (to.storage == Type::Date)
      return "convert.timestamp_to_date(" + value + ")";
    return fmt::format("java.box({}, {}, '{}')", value, static_cast<int>(from.storage), from.name);
  }
  if (from.storage != Type::Object)
    return std::nullopt;
  std::string checked = fmt::format("java.cast({}, '{}')", value, namesOfInstances(to));
  return to.storage == Type::Object ? checked
                                    : fmt::format("java.unbox:{}({})", typeName(to.storage), checked);
}

Text convert(const std::string &value, const JavaType &from, const JavaType &to) {
  if (&from == &to)
    return value;
  if (from.storage == Type::Void || to.storage == Type::Void)
    return std::nullopt;
  if (from.kind == JavaType::Kind::Null)
    return to.isPrimitive() ? Text() : "null:" + std::string(typeName(to.storage));
  if (from.kind == JavaType::Kind::Script)
    return fromScript(value, from.storage, to);
  if (from.isPrimitive()) {
    if (to.isPrimitive() || to.counterpart)
      return betweenPrimitives(value, from, to.isPrimitive() ? to : *to.counterpart);
    return from.counterpart->isSubtypeOf(to) ? betweenReferences(value, *from.counterpart, to) : Text();
  }
  if (!to.isPrimitive())
    return betweenReferences(value, from, to);
  const JavaType &box = from.counterpart ? from : *to.counterpart;
  Text boxed = convert(value, from, box);
  return boxed ? betweenPrimitives("java.present(" + *boxed + ")", *box.counterpart, to) : boxed;
}

} // namespace

Text conversionRecipe(const JavaType &from, const JavaType &to) { return convert("$0", from, to); }

Text argumentRecipe(const JavaType &from, const JavaType &to) {
  if (isAssignable(from, to) || from.kind == JavaType::Kind::Script)
    return conversionRecipe(from, to);
  if (from.isPrimitive())
    return fromScript("$0", from.storage, to);
  if (&to == &type("String"))
    return textRecipe(from);
  Text object = conversionRecipe(from, type("Object"));
  if (object && rankOf(to))
    return scriptNumberTo("java.double_value(" + *object + ")", Type::Number, to);
  return conversionRecipe(from, to);
}

std::string textRecipe(const JavaType &from) {
  const JavaType &plain = from.counterpart && !from.isPrimitive() ? *from.counterpart : from;
  std::string text;
  if (from.kind == JavaType::Kind::Null)
    return "'null'";
  if (from.storage == Type::String)
    text = "$0";
  else if (plain.name == "char")
    text = "string.of_code_point($0)";
  else if (plain.name == "float")
    text = "java.float_text($0)";
  else if (from.storage == Type::Boolean)
    text = "java.boolean_text($0)";
  else if (from.kind == JavaType::Kind::Script && from.storage == Type::Number)
    text = "script.number_text($0)";
  else if (from.storage == Type::Integer || from.storage == Type::Number)
    text = from.storage == Type::Integer ? "integer.java_text($0)" : "number.java_text($0)";
  else
    return "java.text(" + *conversionRecipe(from, type("Object")) + ")";
  return from.isPrimitive() ? text : "value.or_else(" + text + ", 'null')";
}

std::string instanceRecipe(const JavaType &of) {
  if (&of == &type("Object"))
    return "value.is_present($0)";
  return "java.is_instance($0, '" + namesOfInstances(of) + "')";
}

} // namespace ktrc::java
