// Comparing values in memory, and remembering rows by the values of their keys.
#pragma once

#include "runtime/base/arena.h"

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace ktrc::db {

/// Below, at or above zero. Null, which includes empty text, is lowest.
int compareValues(Value a, Value b, Type type);
/// Whether they are equal once the second has the first's type, which is how Kettle sees if a row has
/// changed.
bool isSameValue(Arena &arena, Value first, Type firstType, Value second, Type secondType);

/// Appends bytes that are the same for values that compare equal.
void appendKey(std::string &key, Value value, Type type);
/// Copies values with their bytes.
const Value *copyRow(Arena &arena, const Value *values, std::span<const Type> types);

/// An entry for each key, which is the first operands of a row.
template <class Entry>
class RowCache {
public:
  /// A `limit` of zero means none.
  RowCache(std::span<const Type> keyTypes, size_t limit)
      : keyTypes(keyTypes.begin(), keyTypes.end()), limit(limit) {}

  Entry *find(const Value *operands) {
    key.clear();
    for (size_t i = 0; i < keyTypes.size(); ++i)
      appendKey(key, operands[i], keyTypes[i]);
    auto found = entries.find(key);
    return found == entries.end() ? nullptr : &found->second;
  }

  /// Adds the entry if there is none.
  Entry &operator[](const Value *operands) {
    Entry *found = find(operands);
    return found ? *found : entries[arena.copy(key)];
  }

  /// Starts afresh if the cache has outgrown its limit. Until then, entries stay where they are.
  void trim() {
    if (limit > 0 && entries.size() > limit)
      clear();
  }

  void clear() {
    entries.clear();
    arena.reset();
  }

  /// For what the entries point to.
  Arena arena;

private:
  std::vector<Type> keyTypes;
  size_t limit;
  std::string key;
  std::unordered_map<Str, Entry> entries;
};

} // namespace ktrc::db
