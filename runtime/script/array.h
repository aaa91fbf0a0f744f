// A growable array of values of one type: a JavaScript array, a Java array, or the items of a list.
//
// In scalar code, where indices must be in range unless noted:
//
//   array.new(className, type, items...)     `type` is a ktrc::Type as an Integer; `className` is a constant
//   array.length(a)   array.get(a, i)        null when out of range; give it its type with `callAs`
//   array.set(a, i, v)                       grows the array with nulls
//   array.push(a, v)  array.insert(a, i, v)  array.remove(a, from, to)  array.resize(a, length, filler)
//   array.slice(a, from, to)                 array.append(a, other)     array.reverse(a)
#pragma once

#include "runtime/script/object.h"

#include <span>

namespace ktrc {

class ScriptArray final : public Managed<ScriptArray> {
public:
  /// The name is not copied. Items of type Object must be ScriptObjects.
  ScriptArray(Str name, Type itemType) : itemType(itemType), name(name) {}

  Str className() const override { return name; }
  void trace(Collector &collector) override;

  size_t size() const { return count; }
  /// They may be reordered in place.
  std::span<Value> items() const { return {storage, count}; }

  void set(Context &context, size_t index, Value item) { storage[index] = kept(context, item, itemType); }
  void push(Context &context, Value item) {
    if (count == capacity) [[unlikely]]
      reserve(context, count + 1);
    set(context, count++, item);
  }
  void insert(Context &context, size_t index, Value item);
  void remove(size_t from, size_t to) noexcept;
  void resize(Context &context, size_t size, Value filler = {});
  void append(Context &context, const ScriptArray &other);
  ScriptArray &slice(Context &context, size_t from, size_t to) const;
  /// Throws past Java's limit on the length of an array.
  void reserve(Context &context, size_t size);

  const Type itemType;

private:
  Str name;
  Value *storage = nullptr;
  size_t count = 0;
  size_t capacity = 0;
};

} // namespace ktrc
