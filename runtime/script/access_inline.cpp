// The built-ins that make, read and write arrays and structs.
#include "runtime/base/builtin.h"
#include "runtime/script/array.h"
#include "runtime/script/struct.h"

namespace ktrc {

static ScriptArray &newArray(Context &context, Str className, int64_t type,
                             std::span<const Value> items) noexcept {
  auto &array = makeObject<ScriptArray>(context, className, static_cast<Type>(type));
  array.reserve(context, items.size());
  for (const Value &item : items)
    array.push(context, item);
  return array;
}
static int64_t lengthOf(const ScriptArray &array) noexcept { return static_cast<int64_t>(array.size()); }
static Value getItem(const ScriptArray &array, int64_t index) noexcept {
  return static_cast<size_t>(index) < array.size() ? array.items()[index] : Value();
}
static void setItem(Context &context, ScriptArray &array, int64_t index, Value item) {
  if (index < 0) [[unlikely]]
    throwJava("java.lang.ArrayIndexOutOfBoundsException", "an array has no item at a negative index");
  if (static_cast<size_t>(index) >= array.size())
    array.resize(context, static_cast<size_t>(index) + 1);
  array.set(context, index, item);
}
static void pushItem(Context &context, ScriptArray &array, Value item) { array.push(context, item); }
KTRC_BUILTIN(array_new, newArray, Reads);
KTRC_BUILTIN(array_length, lengthOf, Reads);
KTRC_BUILTIN(array_get, getItem, Reads);
KTRC_BUILTIN(array_set, setItem, Mutates);
KTRC_BUILTIN(array_push, pushItem, Mutates);

static ScriptStruct &newStruct(Context &context, Str className, Str layout,
                               std::span<const Value> fields) noexcept {
  auto *storage = objectArena(context).allocateArray<Value>(fields.size());
  auto &object = makeObject<ScriptStruct>(context, className, layout, storage);
  for (size_t i = 0; i < fields.size(); ++i) {
    storage[i] = {};
    object.set(context, i, fields[i]);
  }
  return object;
}
static Value getField(const ScriptStruct &object, int64_t index) noexcept { return object.fields[index]; }
static void setField(Context &context, ScriptStruct &object, int64_t index, Value value) noexcept {
  object.set(context, index, value);
}
KTRC_BUILTIN(struct_new, newStruct, Reads);
KTRC_BUILTIN(struct_get, getField, Reads);
KTRC_BUILTIN(struct_set, setField, Mutates);

} // namespace ktrc
