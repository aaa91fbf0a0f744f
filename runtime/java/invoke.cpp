#include "runtime/java/invoke.h"

#include "runtime/base/builtin_table.h"
#include "runtime/base/error.h"
#include "runtime/java/box.h"
#include "runtime/java/recipe.h"
#include "runtime/script/array.h"

#include <map>
#include <unordered_map>

namespace ktrc::java {
namespace {

constexpr size_t mostOperands = 16;

Value evaluate(Context &context, const Term &term, const Value *arguments) {
  if (term.kind != Term::Kind::Call)
    return term.kind == Term::Kind::Constant ? term.constant() : arguments[term.value.integer];
  Value operands[mostOperands], result;
  uint32_t count = 0;
  for (const Term &operand : term.operands)
    operands[count++] = evaluate(context, operand, arguments);
  term.builtin->function(context, operands, count, result);
  return result;
}

Value evaluate(Context &context, const Recipe &recipe, Value *arguments, Value *end) {
  for (const Term &term : recipe)
    *end++ = evaluate(context, term, arguments);
  return end[-1];
}

template <auto writeRecipe>
Value convertBy(Context &context, TypedValue value, const JavaType &to) {
  if (value.type == &to)
    return value.value;
  thread_local std::map<std::pair<const JavaType *, const JavaType *>, const Recipe *> recipes;
  const Recipe *&recipe = recipes[{value.type, &to}];
  if (!recipe) {
    std::optional<std::string> text = writeRecipe(*value.type, to);
    if (!text)
      throwClassCast(value.type->name, to.name);
    recipe = &recipeFrom(*text);
  }
  return evaluate(context, recipe->front(), &value.value);
}

Value storedItem(Context &context, TypedValue value, const JavaType &item) {
  return convert(context, {&item, convertBy<argumentRecipe>(context, value, item)}, storedItemType(item));
}

ScriptArray &arrayIn(TypedValue array) { return *static_cast<ScriptArray *>(array.value.object); }

void checkIndex(TypedValue array, int64_t index) {
  if (int64_t length = arrayLength(array); index < 0 || index >= length)
    throwOutOfBounds("ArrayIndexOutOfBoundsException", index, length);
}

} // namespace

TypedValue withActualType(TypedValue value) {
  static const JavaType &nullType = type("null");
  if (value.value.isNull())
    return {value.type->storage == Type::Void ? value.type : &nullType, {}};
  if (value.type->storage != Type::Object)
    return value;
  ScriptObject *object = objectIn(value.value);
  const JavaType *actual = findType(object->className());
  const Box *boxed = asBox(object);
  return {actual ? actual : value.type, boxed ? boxed->value : value.value};
}

Value convert(Context &context, TypedValue value, const JavaType &to) {
  return convertBy<conversionRecipe>(context, value, to);
}

Str textOf(Context &context, TypedValue value) {
  thread_local std::unordered_map<const JavaType *, const Recipe *> recipes;
  const Recipe *&recipe = recipes[value.type];
  if (!recipe)
    recipe = &recipeFrom(textRecipe(*value.type));
  return evaluate(context, recipe->front(), &value.value).text();
}

TypedValue invoke(Context &context, Overload overload, std::span<const TypedValue> arguments) {
  const Member &member = *overload.member;
  Value values[mostOperands], *next = values;
  if (!member.isStatic) {
    if (arguments[0].value.isNull())
      throwNullPointer(fmt::format("the receiver of {}", member.name));
    *next++ = convert(context, arguments[0], *member.owner);
    arguments = arguments.subspan(1);
  }
  for (size_t i = 0; i < member.parameters.size(); ++i) {
    const JavaType &parameter = *member.parameters[i];
    *next = overload.packsArguments && i + 1 == member.parameters.size()
                ? makeArray(context, *parameter.item, arguments.subspan(i)).value
                : convertBy<argumentRecipe>(context, arguments[i], parameter);
    if ((next++)->isNull() && !(member.nullable >> i & 1))
      throwNullPointer(fmt::format("argument {} of {}", i + 1, member.name));
  }
  thread_local std::unordered_map<const Member *, const Recipe *> recipes;
  const Recipe *&recipe = recipes[&member];
  if (!recipe)
    recipe = &recipeOf(member);
  return {member.result, evaluate(context, *recipe, values, next)};
}

int64_t arrayLength(TypedValue array) {
  if (array.value.isNull())
    throwNullPointer("the array");
  return array.type->storage == Type::Binary ? array.value.size : static_cast<int64_t>(arrayIn(array).size());
}

TypedValue arrayItem(Context &context, TypedValue array, int64_t index) {
  checkIndex(array, index);
  const JavaType &item = *array.type->item;
  if (array.type->storage == Type::Binary)
    return {&item, Value::ofInteger(static_cast<int8_t>(array.value.data[index]))};
  return {&item, convert(context, {&storedItemType(item), arrayIn(array).items()[index]}, item)};
}

void setArrayItem(Context &context, TypedValue array, int64_t index, TypedValue item) {
  checkIndex(array, index);
  Value stored = storedItem(context, item, *array.type->item);
  if (array.type->storage == Type::Binary)
    static_cast<char *>(array.value.object)[index] = static_cast<char>(stored.integer);
  else
    arrayIn(array).set(context, index, stored);
}

TypedValue makeArray(Context &context, const JavaType &item, std::span<const TypedValue> items) {
  TypedValue array{&arrayOf(item)};
  if (array.type->storage == Type::Binary) {
    array.value = Value::ofText({context.arena.allocate(items.size()), items.size()});
  } else {
    array.value = valueOf(&makeObject<ScriptArray>(context, array.type->name, storedItemType(item).storage));
    arrayIn(array).resize(context, items.size());
  }
  for (int64_t index = 0; const TypedValue &each : items)
    setArrayItem(context, array, index++, each);
  return array;
}

} // namespace ktrc::java
