#include "runtime/script/array.h"

#include "runtime/base/builtin.h"
#include "runtime/base/error.h"

#include <algorithm>

namespace ktrc {

void ScriptArray::trace(Collector &collector) {
  capacity = std::min(capacity, 2 * count);
  collector.moveItems(storage, count, capacity);
  for (Value &item : items())
    collector.visit(item, itemType);
}

void ScriptArray::reserve(Context &context, size_t size) {
  if (size <= capacity)
    return;
  if (size > INT32_MAX)
    fail("an array cannot hold {} items", size);
  capacity = std::max({size, 2 * capacity, size_t{4}});
  auto *larger = objectArena(context).allocateArray<Value>(capacity);
  std::copy_n(storage, count, larger);
  storage = larger;
}

void ScriptArray::insert(Context &context, size_t index, Value item) {
  push(context, item);
  std::rotate(storage + index, storage + count - 1, storage + count);
}

void ScriptArray::remove(size_t from, size_t to) noexcept {
  std::copy(storage + to, storage + count, storage + from);
  count -= to - from;
}

void ScriptArray::resize(Context &context, size_t size, Value filler) {
  reserve(context, size);
  if (size > count)
    std::fill(storage + count, storage + size, kept(context, filler, itemType));
  count = size;
}

void ScriptArray::append(Context &context, const ScriptArray &other) {
  reserve(context, count + other.count);
  std::copy_n(other.storage, other.count, storage + count);
  count += other.count;
}

ScriptArray &ScriptArray::slice(Context &context, size_t from, size_t to) const {
  auto &part = makeObject<ScriptArray>(context, name, itemType);
  part.reserve(context, to - from);
  part.count = std::copy(storage + from, storage + to, part.storage) - part.storage;
  return part;
}

static void insert(Context &context, ScriptArray &array, int64_t index, Value item) {
  array.insert(context, index, item);
}
static void removeRange(ScriptArray &array, int64_t from, int64_t to) noexcept { array.remove(from, to); }
static void resize(Context &context, ScriptArray &array, int64_t size, Value filler) {
  array.resize(context, size, filler);
}
static void append(Context &context, ScriptArray &array, const ScriptArray &other) {
  array.append(context, other);
}
static ScriptArray &slice(Context &context, const ScriptArray &array, int64_t from, int64_t to) noexcept {
  return array.slice(context, from, to);
}
static void reverse(ScriptArray &array) noexcept { std::ranges::reverse(array.items()); }
KTRC_BUILTIN(array_insert, insert, Mutates);
KTRC_BUILTIN(array_remove, removeRange, Mutates);
KTRC_BUILTIN(array_resize, resize, Mutates);
KTRC_BUILTIN(array_append, append, Mutates);
KTRC_BUILTIN(array_slice, slice, Reads);
KTRC_BUILTIN(array_reverse, reverse, Mutates);

} // namespace ktrc
