#include "runtime/relational/key_table.h"

#include <bit>

namespace ktrc {

size_t KeyIndex::bytesFor(size_t capacity) { return std::bit_ceil(capacity + 1) * 2 * sizeof(uint64_t); }

KeyIndex::KeyIndex(size_t capacity)
    : mask(bytesFor(capacity) / sizeof(uint64_t) - 1), slots(bytesFor(capacity)) {
  std::memset(slots.data(), 0, slots.size());
}

bool KeyTable::makeRoom() {
  bool mustGrow = added.size() == keyIndex.capacity();
  if (!mustGrow && arena.footprint() == leasedFootprint)
    return true;
  size_t capacity = keyIndex.capacity() * (mustGrow ? 4 : 1);
  size_t bytes = arena.footprint() + KeyIndex::bytesFor(capacity - 1) + capacity * sizeof(Record);
  if (bytes > std::min(mostBytes, lease.allowance()))
    return false;
  lease.resize(bytes);
  leasedFootprint = arena.footprint();
  if (mustGrow) {
    keyIndex = KeyIndex(capacity - 1);
    added.reserve(capacity);
    for (Record record : added)
      keyIndex.put(record, hashKey(record.key()));
  }
  return true;
}

Record KeyTable::add(Str key, uint64_t hash) {
  isFull = isFull || !makeRoom();
  if (isFull)
    return {};
  size_t cellBytes = width * sizeof(Value);
  void *room = arena.allocateAligned(cellBytes + Record::headerSize + key.size(), alignof(Value));
  Record record = Record::ofKey(static_cast<char *>(room) + cellBytes, key);
  keyIndex.put(added.emplace_back(record), hash);
  return record;
}

void KeyTable::clear() {
  keyIndex = KeyIndex();
  added = std::vector<Record>();
  arena.reset();
  lease.resize(0);
  leasedFootprint = 0;
  isFull = false;
}

} // namespace ktrc
