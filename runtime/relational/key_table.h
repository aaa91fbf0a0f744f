// Hash tables from keys to records.
#pragma once

#include "runtime/relational/key.h"
#include "runtime/relational/memory.h"

#include <array>

namespace ktrc {

inline uint64_t hashKey(Str key) {
  auto mix = [](uint64_t a, uint64_t b) {
    __uint128_t product = static_cast<__uint128_t>(a ^ 0x243F6A8885A308D3) * (b ^ 0x9E3779B97F4A7C15);
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  };
  alignas(32) static constexpr std::array<int64_t, 4> mask = {-1, -1, 0, 0};
  uint64_t hash = 0;
  const char *at = key.data();
  size_t left = key.size();
  for (; left > 16; at += 16, left -= 16)
    hash = mix(loadUnaligned<uint64_t>(at) + hash, loadUnaligned<uint64_t>(at + 8));
  const char *keep = reinterpret_cast<const char *>(mask.data()) + 16 - left;
  auto word = [&](size_t i) { return loadUnaligned<uint64_t>(at + i) & loadUnaligned<uint64_t>(keep + i); };
  return mix(mix(word(0) + hash, word(8)), 0);
}

/// Finds records that are kept elsewhere. A slot is a record's address, under 16 bits of its key's hash.
class KeyIndex {
public:
  /// It has room for so many keys.
  explicit KeyIndex(size_t capacity = 4);

  static size_t bytesFor(size_t capacity);
  size_t capacity() const { return (mask + 1) / 2; }

  Record find(Str key, uint64_t hash) const { return recordIn(slotOf(key, hash)); }
  /// Replaces any record with the same key.
  void put(Record record, uint64_t hash) {
    slotOf(record.key(), hash) = (hash & ~addressMask) | reinterpret_cast<uint64_t>(record.data);
  }

  /// Calls `visit(row, found, key, hash)` for each row, whose first cell is a key. It is much faster than
  /// `find` for each, since it loads ahead. The visitor may add keys, and replace this index by a larger one.
  template <class Visit>
  void findEach(const Batch &rows, Visit visit) const {
    // A row's slot is asked for two leads ahead, and its record one.
    constexpr size_t lead = 16;
    struct Probe {
      uint64_t hash;
      Record likely;
    };
    std::array<Probe, 4 * lead> probes;
    for (size_t row = 0, count = rows.size; row < count + 2 * lead; ++row) {
      if (row < count) {
        uint64_t hash = probes[row % probes.size()].hash = hashKey(rows.row(row)->text());
        __builtin_prefetch(slots.as<uint64_t>() + (hash & mask));
        __builtin_prefetch(slots.as<uint64_t>() + (hash & mask) + 3);
      }
      if (row - lead < count) {
        Probe &probe = probes[(row - lead) % probes.size()];
        probe.likely = guess(probe.hash);
        __builtin_prefetch(probe.likely.data);
        __builtin_prefetch(probe.likely.data + 40);
      }
      if (size_t due = row - 2 * lead; due < count) {
        auto [hash, likely] = probes[due % probes.size()];
        Str key = rows.row(due)->text();
        visit(due, likely && equalText(likely.key(), key) ? likely : find(key, hash), key, hash);
      }
    }
  }

private:
  static constexpr uint64_t addressMask = (uint64_t{1} << 48) - 1;

  static Record recordIn(uint64_t slot) { return {reinterpret_cast<const char *>(slot & addressMask)}; }

  /// Looks at the hashes in four slots, which hold nearly every key, without a branch to mispredict.
  Record guess(uint64_t hash) const {
    uint64_t best = 0;
    for (size_t i = 4; i-- > 0;) {
      uint64_t slot = slots.as<uint64_t>()[(hash + i) & mask];
      best = __builtin_unpredictable((slot ^ hash) <= addressMask) ? slot : best;
    }
    return recordIn(best);
  }

  uint64_t &slotOf(Str key, uint64_t hash) const {
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
      uint64_t &slot = slots.as<uint64_t>()[at];
      if (slot == 0 || ((slot ^ hash) <= addressMask && equalText(recordIn(slot).key(), key)))
        return slot;
    }
  }

  size_t mask;
  MemoryBlock slots;
};

/// Owns its keys, each with a row of cells. Once memory has run short it takes no further key.
class KeyTable {
public:
  explicit KeyTable(size_t width, size_t mostBytes = SIZE_MAX) : width(width), mostBytes(mostBytes) {}

  const KeyIndex &index() const { return keyIndex; }
  /// Adds a key that is missing, with unset cells. Gives no record if the table is full.
  Record add(Str key, uint64_t hash);
  Value *cellsOf(Record record) const {
    return reinterpret_cast<Value *>(const_cast<char *>(record.data)) - width;
  }
  /// In the order of their addition.
  const std::vector<Record> &records() const { return added; }
  void clear();

  /// For the bytes that cells view.
  Arena arena;

private:
  bool makeRoom();

  size_t width;
  size_t mostBytes;
  KeyIndex keyIndex;
  std::vector<Record> added;
  MemoryLease lease;
  size_t leasedFootprint = 0;
  bool isFull = false;
};

} // namespace ktrc
