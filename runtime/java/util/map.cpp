#include "runtime/java/util/map.h"

#include "runtime/script/stack.h"

#include <algorithm>
#include <bit>

namespace ktrc::java {

void MapEntry::trace(Collector &collector) {
  collector.visit(key);
  collector.visit(value);
  collector.visit(next);
}

Str MapEntry::toString(Context &context) {
  return context.arena.copy(fmt::format("{}={}", textOf(context, key), textOf(context, value)));
}

bool MapEntry::equals(Context &context, ScriptObject &object) {
  auto *other = dynamic_cast<MapEntry *>(&object);
  return other && areEqual(context, key, other->key) && areEqual(context, value, other->value);
}

Map::Map(Str name, Order order, size_t capacity)
    : name(name), order(order), firstSlotCount(std::bit_ceil(capacity)) {}

void Map::trace(Collector &collector) {
  collector.moveItems(slots, slotCount, slotCount);
  for (MapEntry *&slot : std::span(slots, slotCount))
    collector.visit(slot);
}

Str Map::toString(Context &context) {
  Str list = listText(context, entries(context));
  return context.arena.copy(fmt::format("{{{}}}", list.substr(1, list.size() - 2)));
}

int32_t Map::hashCode(Context &context) {
  checkStack();
  int32_t sum = 0;
  for (const Value &entry : entries(context).items())
    sum += hashOf(context, objectIn(entry));
  return sum;
}

bool Map::equals(Context &context, ScriptObject &object) {
  checkStack();
  auto *other = dynamic_cast<Map *>(&object);
  return other && other->count == count &&
         std::ranges::all_of(entries(context).items(), [&](const Value &item) {
           auto *entry = static_cast<MapEntry *>(item.object);
           return areEqual(context, entry, other->find(context, entry->key));
         });
}

static uint32_t spreadHash(Context &context, ScriptObject *key) {
  auto hash = static_cast<uint32_t>(hashOf(context, key));
  return hash ^ hash >> 16;
}

MapEntry **Map::link(Context &context, ScriptObject *key, uint32_t hash) {
  MapEntry **at = &slots[hash & (slotCount - 1)];
  while (*at && ((*at)->hash != hash || !areEqual(context, key, (*at)->key)))
    at = &(*at)->next;
  return at;
}

int64_t Map::rank(Context &context, ScriptObject *key, bool orEqual) const {
  auto isBefore = [&](MapEntry *entry) { return compareObjects(context, entry->key, key) < orEqual; };
  return std::partition_point(slots, slots + count, isBefore) - slots;
}

MapEntry *Map::find(Context &context, ScriptObject *key) {
  if (count == 0)
    return nullptr;
  if (order != Order::Sorted)
    return *link(context, key, spreadHash(context, key));
  MapEntry *entry = entryAt(rank(context, key, false));
  return entry && compareObjects(context, entry->key, key) == 0 ? entry : nullptr;
}

void Map::resize(Context &context, size_t size) {
  std::span<MapEntry *> old(slots, slotCount);
  slots = objectArena(context).allocateArray<MapEntry *>(slotCount = size);
  std::fill_n(slots, size, nullptr);
  if (order == Order::Sorted) {
    std::ranges::copy(old, slots);
    return;
  }
  for (MapEntry *entry : old)
    while (entry) {
      MapEntry **end = &slots[entry->hash & (size - 1)];
      while (*end)
        end = &(*end)->next;
      *end = entry;
      entry = std::exchange(entry->next, nullptr);
    }
}

void Map::expect(Context &context, size_t entryCount) {
  if (slotCount == 0)
    firstSlotCount = std::max(firstSlotCount, std::bit_ceil(entryCount * 4 / 3 + 1));
  else if (entryCount > slotCount * 3 / 4)
    resize(context, 2 * slotCount);
}

MapEntry &Map::insert(Context &context, ScriptObject *key) {
  if (slotCount == 0)
    resize(context, firstSlotCount);
  MapEntry **place = nullptr;
  uint32_t hash = 0;
  if (order == Order::Sorted) {
    if (MapEntry *found = find(context, key))
      return *found;
    compareObjects(context, key, key);
    place = slots + rank(context, key, false);
    std::copy_backward(place, slots + count, slots + count + 1);
  } else if (hash = spreadHash(context, key); *(place = link(context, key, hash))) {
    return **place;
  }
  auto &entry = makeObject<MapEntry>(context);
  entry.key = key;
  entry.hash = hash;
  entry.sequence = insertions++;
  *place = &entry;
  if (++count > slotCount * 3 / 4)
    resize(context, 2 * slotCount);
  return entry;
}

MapEntry *Map::remove(Context &context, ScriptObject *key) {
  MapEntry *entry = find(context, key);
  if (!entry)
    return nullptr;
  if (order == Order::Sorted) {
    MapEntry **place = slots + rank(context, key, false);
    *std::copy(place + 1, slots + count, place) = nullptr;
  } else {
    MapEntry **place = link(context, key, entry->hash);
    *place = std::exchange(entry->next, nullptr);
  }
  --count;
  return entry;
}

void Map::clear() {
  std::fill_n(slots, slotCount, nullptr);
  count = 0;
}

ScriptArray &Map::entries(Context &context) const {
  ScriptArray &array = makeObjectArray(context);
  array.reserve(context, count);
  for (MapEntry *entry : std::span(slots, slotCount))
    for (; entry; entry = entry->next)
      array.push(context, valueOf(entry));
  if (order == Order::Insertion)
    std::ranges::sort(array.items(), {},
                      [](const Value &entry) { return static_cast<MapEntry *>(entry.object)->sequence; });
  return array;
}

} // namespace ktrc::java
