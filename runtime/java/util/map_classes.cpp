// The classes of maps and sets.
#include "runtime/java/util/map.h"

#include <algorithm>

namespace ktrc::java {
namespace {

enum class Part : uint8_t { Keys, Values, Entries };

/// A map's keys, values or entries. A set is the keys of a map that nothing else sees.
struct MapView final : Managed<MapView, Collection> {
  MapView(Str className, Map &map, Part part) : map(&map), part(part) { name = className; }

  void trace(Collector &collector) override { collector.visit(map); }
  size_t size() const override { return map->size(); }
  void clear() override { map->clear(); }
  bool contains(Context &context, ScriptObject *item) override { return entryOf(context, item); }

  ScriptArray &items(Context &context) override {
    ScriptArray &entries = map->entries(context);
    for (Value &item : entries.items())
      item = valueOf(partOf(*static_cast<MapEntry *>(item.object)));
    return entries;
  }

  bool add(Context &context, ScriptObject *item) override {
    if (part != Part::Keys)
      throwJava("java.lang.UnsupportedOperationException", "add to the map, not to its view");
    size_t before = size();
    map->insert(context, item);
    return size() > before;
  }

  bool remove(Context &context, ScriptObject *item) override {
    MapEntry *entry = entryOf(context, item);
    return entry && map->remove(context, entry->key);
  }

  ScriptObject *partOf(MapEntry &entry) const {
    return part == Part::Keys ? entry.key : part == Part::Values ? entry.value : &entry;
  }

  MapEntry *entryOf(Context &context, ScriptObject *item) const {
    if (part == Part::Keys)
      return map->find(context, item);
    if (auto *given = dynamic_cast<MapEntry *>(item); given && part == Part::Entries)
      return areEqual(context, given, map->find(context, given->key)) ? given : nullptr;
    for (const Value &each : map->entries(context).items())
      if (auto *entry = static_cast<MapEntry *>(each.object); areEqual(context, item, partOf(*entry)))
        return entry;
    return nullptr;
  }

  Map *map;
  Part part;
};

} // namespace

static Map &newMap(Context &context, Str className, int64_t order, int64_t capacity) {
  if (capacity < 0)
    throwIllegalArgument(fmt::format("Illegal initial capacity: {}", capacity));
  return makeObject<Map>(context, className, static_cast<Map::Order>(order),
                         std::min<int64_t>(capacity, 1 << 30));
}
static int64_t sizeOf(const Map &map) noexcept { return static_cast<int64_t>(map.size()); }
static MapEntry *find(Context &context, Map &map, ScriptObject *key) { return map.find(context, key); }
static ScriptObject *keyOf(const MapEntry *entry) noexcept { return entry ? entry->key : nullptr; }
static ScriptObject *valueIn(const MapEntry *entry) noexcept { return entry ? entry->value : nullptr; }
static ScriptObject *setValue(MapEntry &entry, ScriptObject *value) noexcept {
  return std::exchange(entry.value, value);
}
static ScriptObject *getOr(Context &context, Map &map, ScriptObject *key, ScriptObject *fallback) {
  MapEntry *entry = map.find(context, key);
  return entry ? entry->value : fallback;
}
static ScriptObject *put(Context &context, Map &map, ScriptObject *key, ScriptObject *value, bool replaces) {
  MapEntry &entry = map.insert(context, key);
  return replaces || !entry.value ? setValue(entry, value) : entry.value;
}
static Map &putAll(Context &context, Map &map, const Map &other) {
  map.expect(context, other.size());
  for (const Value &item : other.entries(context).items())
    put(context, map, keyOf(static_cast<MapEntry *>(item.object)),
        valueIn(static_cast<MapEntry *>(item.object)), true);
  return map;
}
static MapEntry *removeKey(Context &context, Map &map, ScriptObject *key) { return map.remove(context, key); }
static void clear(Map &map) noexcept { map.clear(); }
static MapView &viewOf(Context &context, Str className, Map &map, int64_t part) noexcept {
  return makeObject<MapView>(context, className, map, static_cast<Part>(part));
}
static MapView &filledSet(Context &context, MapView &set, Collection &items) {
  set.map->expect(context, items.size());
  for (const Value &item : items.items(context).items())
    set.add(context, objectIn(item));
  return set;
}
static Map &mapOf(MapView &set) noexcept { return *set.map; }
KTRC_BUILTIN(java_map, newMap, Reads);
KTRC_BUILTIN(java_map_size, sizeOf, Reads);
KTRC_BUILTIN(java_map_find, find, Reads);
KTRC_BUILTIN(java_map_get, getOr, Reads);
KTRC_BUILTIN(java_map_put, put, Mutates);
KTRC_BUILTIN(java_map_put_all, putAll, Mutates);
KTRC_BUILTIN(java_map_remove, removeKey, Mutates);
KTRC_BUILTIN(java_map_clear, clear, Mutates);
KTRC_BUILTIN(java_map_view, viewOf, Reads);
KTRC_BUILTIN(java_entry_key, keyOf, Reads);
KTRC_BUILTIN(java_entry_value, valueIn, Reads);
KTRC_BUILTIN(java_entry_set, setValue, Mutates);
KTRC_BUILTIN(java_set_filled, filledSet, Mutates);
KTRC_BUILTIN(java_set_map, mapOf, Reads);

static MapEntry *nearest(Context &context, const Map &map, ScriptObject *key, bool above, bool inclusive) {
  return map.entryAt(above ? map.rank(context, key, !inclusive) : map.rank(context, key, inclusive) - 1);
}
static MapEntry *endOf(const Map &map, bool last, bool required) {
  if (required && map.size() == 0)
    throwNoSuchElement();
  return map.entryAt(last ? sizeOf(map) - 1 : 0);
}
static MapEntry *poll(Context &context, Map &map, bool last) {
  MapEntry *entry = endOf(map, last, false);
  return entry ? map.remove(context, entry->key) : nullptr;
}
KTRC_BUILTIN(java_map_nearest, nearest, Reads);
KTRC_BUILTIN(java_map_end, endOf, Reads);
KTRC_BUILTIN(java_map_poll, poll, Mutates);

KTRC_JAVA_CLASS(Entry, "java.util.Map.Entry", Object, R"(
  Object getKey() = java.entry_key($0)
  Object getValue() = java.entry_value($0)
  Object setValue(Object) = java.entry_set($0, $1)
)");
KTRC_JAVA_CLASS(Map, "java.util.Map", Object, R"(
  int size() = java.map_size($0)
  boolean isEmpty() = integer.equal(java.map_size($0), 0)
  boolean containsKey(Object) = value.is_present(java.map_find($0, $1))
  boolean containsValue(Object) = java.contains(java.map_view('java.util.Collection', $0, 1), $1)
  Object get(Object) = java.map_get($0, $1, null:Object)
  Object getOrDefault(Object, Object) = java.map_get($0, $1, $2)
  Object put(Object, Object) = java.map_put($0, $1, $2, true)
  Object putIfAbsent(Object, Object) = java.map_put($0, $1, $2, false)
  void putAll(Map) = java.map_put_all($0, $1)
  Object remove(Object) = java.entry_value(java.map_remove($0, $1))
  void clear() = java.map_clear($0)
  Set keySet() = java.map_view('java.util.Set', $0, 0)
  Collection values() = java.map_view('java.util.Collection', $0, 1)
  Set entrySet() = java.map_view('java.util.Set', $0, 2)
)");
KTRC_JAVA_CLASS(SortedMap, "java.util.SortedMap : Map", Object, R"(
  Object firstKey() = java.entry_key(java.map_end($0, false, true))
  Object lastKey() = java.entry_key(java.map_end($0, true, true))
)");
KTRC_JAVA_CLASS(NavigableMap, "java.util.NavigableMap : SortedMap", Object, R"(
  Entry firstEntry() = java.map_end($0, false, false)
  Entry lastEntry() = java.map_end($0, true, false)
  Entry pollFirstEntry() = java.map_poll($0, false)
  Entry pollLastEntry() = java.map_poll($0, true)
  Entry lowerEntry(Object) = java.map_nearest($0, $1, false, false)
  Entry floorEntry(Object) = java.map_nearest($0, $1, false, true)
  Entry ceilingEntry(Object) = java.map_nearest($0, $1, true, true)
  Entry higherEntry(Object) = java.map_nearest($0, $1, true, false)
  Object lowerKey(Object) = java.entry_key(java.map_nearest($0, $1, false, false))
  Object floorKey(Object) = java.entry_key(java.map_nearest($0, $1, false, true))
  Object ceilingKey(Object) = java.entry_key(java.map_nearest($0, $1, true, true))
  Object higherKey(Object) = java.entry_key(java.map_nearest($0, $1, true, false))
)");
KTRC_JAVA_CLASS(Set, "java.util.Set : Collection", Object, "");
KTRC_JAVA_CLASS(SortedSet, "java.util.SortedSet : Set", Object, R"(
  Object first() = java.entry_key(java.map_end(java.set_map($0), false, true))
  Object last() = java.entry_key(java.map_end(java.set_map($0), true, true))
)");
KTRC_JAVA_CLASS(NavigableSet, "java.util.NavigableSet : SortedSet", Object, R"(
  Object pollFirst() = java.entry_key(java.map_poll(java.set_map($0), false))
  Object pollLast() = java.entry_key(java.map_poll(java.set_map($0), true))
  Object lower(Object) = java.entry_key(java.map_nearest(java.set_map($0), $1, false, false))
  Object floor(Object) = java.entry_key(java.map_nearest(java.set_map($0), $1, false, true))
  Object ceiling(Object) = java.entry_key(java.map_nearest(java.set_map($0), $1, true, true))
  Object higher(Object) = java.entry_key(java.map_nearest(java.set_map($0), $1, true, false))
)");

// The argument is the number of a Map::Order.
#define MAP(order)                                                                                           \
  "new() = java.map($class, " order ", 16)\n"                                                                \
  "new(int) = java.map($class, " order ", $0)\n"                                                             \
  "new(Map) = java.map_put_all(java.map($class, " order ", 1), $0)\n"
#define SET(order)                                                                                           \
  "new() = java.map_view($class, java.map($class, " order ", 16), 0)\n"                                      \
  "new(int) = java.map_view($class, java.map($class, " order ", $0), 0)\n"                                   \
  "new(Collection) = java.set_filled(java.map_view($class, java.map($class, " order ", 16), 0), $0)\n"

KTRC_JAVA_CLASS(HashMap, "java.util.HashMap : Map", Object, MAP("0"));
KTRC_JAVA_CLASS(LinkedHashMap, "java.util.LinkedHashMap : HashMap", Object, MAP("1"));
KTRC_JAVA_CLASS(TreeMap, "java.util.TreeMap : NavigableMap", Object, MAP("2"));
KTRC_JAVA_CLASS(HashSet, "java.util.HashSet : Set", Object, SET("0"));
KTRC_JAVA_CLASS(LinkedHashSet, "java.util.LinkedHashSet : HashSet", Object, SET("1"));
KTRC_JAVA_CLASS(TreeSet, "java.util.TreeSet : NavigableSet", Object, SET("2"));

} // namespace ktrc::java
