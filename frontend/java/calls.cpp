#include "frontend/java/calls.h"

#include "runtime/base/error.h"
#include "runtime/java/recipe.h"

namespace ktrc::frontend {
namespace {

using ir::Ref;
using java::JavaType;
using java::Term;

/// `expected` is the type of a call that returns any type, if that is known.
Ref emitTerm(ir::Builder &b, const Term &term, const std::vector<Ref> &arguments,
             Type expected = Type::Void) {
  if (term.kind == Term::Kind::Constant)
    return b.constant(term.type, term.constant());
  if (term.kind == Term::Kind::Argument)
    return arguments.at(term.value.integer);
  std::vector<Ref> operands;
  for (const Term &operand : term.operands)
    operands.push_back(emitTerm(b, operand, arguments));
  Type result = term.type == Type::Void ? expected : term.type;
  if (term.builtin->result == Type::Any && result != Type::Void)
    return b.callAs(result, term.builtin->name, std::move(operands));
  return b.call(term.builtin->name, std::move(operands));
}

Ref emitRecipe(ir::Builder &b, const java::Recipe &recipe, std::vector<Ref> arguments, Type result) {
  for (const Term &term : std::span(recipe).first(recipe.size() - 1))
    arguments.push_back(emitTerm(b, term, arguments));
  return emitTerm(b, recipe.back(), arguments, result);
}

Ref emitArgument(ir::Builder &b, JavaValue value, const JavaType &to) {
  std::optional<std::string> recipe = java::argumentRecipe(*value.type, to);
  if (!recipe)
    fail("{} cannot be converted to {}", value.type->name, to.name);
  return emitRecipe(b, java::recipeFrom(*recipe), {value.value}, to.storage);
}

Ref emitStoredItem(ir::Builder &b, JavaValue value, const JavaType &item) {
  return emitArgument(b, {&item, emitArgument(b, value, item)}, java::storedItemType(item));
}

Ref emitNewArray(ir::Builder &b, const JavaType &item, std::vector<Ref> items) {
  auto storage = static_cast<int64_t>(java::storedItemType(item).storage);
  items.insert(items.begin(), {b.string(java::arrayOf(item).name), b.integer(storage)});
  return b.call("array.new", std::move(items));
}

bool isBytes(const JavaType &array) { return array.storage == Type::Binary; }

void emitIndexCheck(ir::Builder &b, JavaValue array, Ref index) {
  b.call("java.check_index", {index, emitArrayLength(b, array)});
}

} // namespace

void emitNullCheck(ir::Builder &b, Ref value, std::string_view what) {
  b.when(b.call("value.is_null", {value}), [&] { b.call("java.throw_null", {b.string(what)}); });
}

JavaValue emitMember(ir::Builder &b, java::Overload overload, const std::vector<JavaValue> &arguments) {
  const java::Member &member = *overload.member;
  std::vector<Ref> values;
  auto next = arguments.begin();
  if (!member.isStatic) {
    emitNullCheck(b, next->value, fmt::format("the receiver of {}", member.name));
    values.push_back(emitConversion(b, *next++, *member.owner).value());
  }
  for (size_t i = 0; i < member.parameters.size(); ++i, ++next) {
    const JavaType &parameter = *member.parameters[i];
    if (overload.packsArguments && i + 1 == member.parameters.size()) {
      values.push_back(emitArray(b, *parameter.item, {next, arguments.end()}).value);
      break;
    }
    values.push_back(emitArgument(b, *next, parameter));
    if (!parameter.isPrimitive() && !(member.nullable >> i & 1))
      emitNullCheck(b, values.back(), fmt::format("argument {} of {}", i + 1, member.name));
  }
  Ref result = emitRecipe(b, java::recipeOf(member), values, member.result->storage);
  return {member.result, member.result->storage == Type::Void ? Ref::None : result};
}

std::optional<Ref> emitConversion(ir::Builder &b, JavaValue value, const JavaType &to) {
  std::optional<std::string> recipe = java::conversionRecipe(*value.type, to);
  if (!recipe)
    return std::nullopt;
  return emitRecipe(b, java::recipeFrom(*recipe), {value.value}, to.storage);
}

Ref emitText(ir::Builder &b, JavaValue value) {
  return emitRecipe(b, java::recipeFrom(java::textRecipe(*value.type)), {value.value}, Type::String);
}

Ref emitInstanceOf(ir::Builder &b, JavaValue value, const JavaType &type) {
  if (value.type->isSubtypeOf(type))
    return b.call("value.is_present", {value.value});
  if (value.type->storage != Type::Object)
    return b.boolean(false);
  return emitRecipe(b, java::recipeFrom(java::instanceRecipe(type)), {value.value}, Type::Boolean);
}

JavaValue emitArray(ir::Builder &b, const JavaType &item, const std::vector<JavaValue> &items) {
  std::vector<Ref> stored;
  for (const JavaValue &each : items)
    stored.push_back(emitStoredItem(b, each, item));
  const JavaType &array = java::arrayOf(item);
  return {&array, isBytes(array) ? b.call("java.bytes_of", stored) : emitNewArray(b, item, stored)};
}

JavaValue emitArrayOfLength(ir::Builder &b, const JavaType &item, Ref length) {
  const JavaType &type = java::arrayOf(item);
  b.call("java.check_length", {length});
  if (isBytes(type))
    return {&type, b.call("java.bytes_new", {length})};
  Ref array = emitNewArray(b, item, {});
  Ref filler = item.isPrimitive() ? b.constant(item.storage, Value::ofInteger(0)) : b.null(Type::Object);
  b.call("array.resize", {array, length, filler});
  return {&type, array};
}

Ref emitArrayLength(ir::Builder &b, JavaValue array) {
  emitNullCheck(b, array.value, "the array");
  return b.call(isBytes(*array.type) ? "java.bytes_length" : "array.length", {array.value});
}

JavaValue emitArrayItem(ir::Builder &b, JavaValue array, Ref index) {
  emitIndexCheck(b, array, index);
  const JavaType &item = *array.type->item, &stored = java::storedItemType(item);
  if (isBytes(*array.type))
    return {&item, b.call("java.bytes_get", {array.value, index})};
  Ref value = b.callAs(stored.storage, "array.get", {array.value, index});
  // Stores are checked, so only a box needs opening.
  bool isBoxed = item.storage != stored.storage;
  return {&item, isBoxed ? emitConversion(b, {&stored, value}, item).value() : value};
}

void emitSetArrayItem(ir::Builder &b, JavaValue array, Ref index, JavaValue item) {
  emitIndexCheck(b, array, index);
  Ref stored = emitStoredItem(b, item, *array.type->item);
  b.call(isBytes(*array.type) ? "java.bytes_set" : "array.set", {array.value, index, stored});
}

} // namespace ktrc::frontend
