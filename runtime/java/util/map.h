// HashMap, LinkedHashMap and TreeMap, each with Java's order of iteration. Sets are the keys of a map.
#pragma once

#include "runtime/java/util/collection.h"

namespace ktrc::java {

struct MapEntry final : Managed<MapEntry> {
  Str className() const override { return "java.util.Map.Entry"; }
  void trace(Collector &collector) override;
  Str toString(Context &context) override;
  int32_t hashCode(Context &context) override { return hashOf(context, key) ^ hashOf(context, value); }
  bool equals(Context &context, ScriptObject &other) override;

  ScriptObject *key = nullptr;
  ScriptObject *value = nullptr;
  /// In its bucket.
  MapEntry *next = nullptr;
  uint32_t hash = 0;
  /// Rises in the order of insertion.
  uint64_t sequence = 0;
};

class Map final : public Managed<Map> {
public:
  enum class Order : uint8_t { Hash, Insertion, Sorted };

  /// The number of buckets decides the order of a HashMap, so it starts and grows as in Java.
  Map(Str name, Order order, size_t capacity);

  Str className() const override { return name; }
  void trace(Collector &collector) override;
  Str toString(Context &context) override;
  int32_t hashCode(Context &context) override;
  bool equals(Context &context, ScriptObject &other) override;

  size_t size() const { return count; }
  MapEntry *find(Context &context, ScriptObject *key);
  /// The key's entry, which is added with a null value if it is missing.
  MapEntry &insert(Context &context, ScriptObject *key);
  MapEntry *remove(Context &context, ScriptObject *key);
  void clear();
  /// Makes room as Java's `putAll` does.
  void expect(Context &context, size_t entryCount);
  /// A new array of the entries, in order.
  ScriptArray &entries(Context &context) const;

  // For a sorted map.

  /// How many keys are below the key, or with `orEqual` not above it.
  int64_t rank(Context &context, ScriptObject *key, bool orEqual) const;
  MapEntry *entryAt(int64_t index) const {
    return static_cast<size_t>(index) < count ? slots[index] : nullptr;
  }

private:
  MapEntry **link(Context &context, ScriptObject *key, uint32_t hash);
  void resize(Context &context, size_t size);

  Str name;
  Order order;
  /// The heads of the buckets, or in a sorted map the entries.
  MapEntry **slots = nullptr;
  size_t slotCount = 0;
  size_t firstSlotCount;
  size_t count = 0;
  uint64_t insertions = 0;
};

} // namespace ktrc::java
