// The arrays and objects of natively compiled JavaScript: numbered items, and properties in insertion order.
#pragma once

#include "runtime/javascript/tag.h"
#include "runtime/script/object.h"

#include <span>

namespace ktrc::javascript {

struct Item {
  static Item of(Str text) { return {Value::ofText(text), stringShape}; }
  static Item of(double number) { return {Value::ofNumber(number), numberShape}; }
  Kind kind() const { return kindOf(tag); }

  Value value;
  int64_t tag = missingShape;
};

class Table final : public Managed<Table> {
public:
  struct Property {
    Str key;
    Item item;
  };

  explicit Table(bool isArray) : isArray(isArray) {}

  Str className() const override { return isArray ? "Array" : "Object"; }
  void trace(Collector &collector) override;

  /// These give a missing item where there is none.
  const Item &at(int64_t index) const {
    return static_cast<uint64_t>(index) < count ? items[index] : distant(index);
  }
  const Item &at(Str key) const noexcept;
  /// These make room. The result lasts until the table next changes.
  Item &place(Context &context, int64_t index) {
    if (static_cast<uint64_t>(index) < count)
      return items[index];
    if (static_cast<uint64_t>(index) == length && count == length && count < capacity)
      return ++length, items[count++];
    return placeSlowly(context, index);
  }
  Item &place(Context &context, Str key) noexcept;

  void push(Context &context, Item item) {
    place(context, length) = {kept(context, item.value, storageOf(item.tag)), item.tag};
  }
  void reserve(Context &context, size_t size) {
    Item *larger = objectArena(context).allocateArray<Item>(size);
    for (size_t i = 0; i < count; ++i)
      larger[i] = items[i];
    items = larger;
    capacity = static_cast<uint32_t>(size);
  }
  void setLength(Context &context, size_t size) noexcept;
  /// Replaces `removed` items by `added` holes.
  void splice(Context &context, size_t start, size_t removed, size_t added);
  void erase(Context &context, Str key) noexcept;

  size_t size() const { return length; }
  /// Those that are stored in a row, which are all unless the array is sparse.
  std::span<Item> denseItems() const { return {items, count}; }
  std::span<Property> properties() const { return {named, namedCount}; }

  const bool isArray;

private:
  const Item &distant(int64_t index) const noexcept;
  Item &placeSlowly(Context &context, int64_t index) noexcept;
  Property *find(Str key) const noexcept;
  Item &placeNamed(Context &context, Str key) noexcept;
  uint32_t &bucketOf(Str key) const noexcept;
  void reindex(Context &context) noexcept;

  uint32_t length = 0;
  uint32_t count = 0;
  uint32_t capacity = 0;
  uint32_t namedCount = 0;
  uint32_t namedCapacity = 0;
  Item *items = nullptr;
  Property *named = nullptr;
  /// Positions in `named`, from 1. There are twice `namedCapacity`, or none while a search is quicker.
  uint32_t *buckets = nullptr;
};

inline Table &makeArray(Context &context, size_t capacity = 4) {
  auto &array = makeObject<Table>(context, true);
  array.reserve(context, capacity);
  return array;
}

} // namespace ktrc::javascript
