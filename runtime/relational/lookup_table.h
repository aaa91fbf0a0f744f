// Finds the last record with a key: by a hash table if all fit in memory, or else in sorted pages on disk,
// of which only the first keys stay in memory.
#pragma once

#include "runtime/relational/key_table.h"
#include "runtime/relational/record_store.h"

namespace ktrc {

class LookupTable {
public:
  /// Takes over the records. The store must outlive the table.
  explicit LookupTable(RecordStore &store);

  bool isOnDisk() const { return !pages.empty(); }
  /// Empty if the records are on disk.
  const KeyIndex &index() const { return keyIndex; }
  /// A record from disk is copied to the arena.
  Record find(Str key, uint64_t hash, Arena &arena) const {
    return isOnDisk() ? findOnDisk(key, arena) : keyIndex.find(key, hash);
  }
  /// Visits every key's record, and perhaps those that it replaced.
  RecordCursor cursor() const { return isOnDisk() ? RecordCursor(pages, file) : store.cursor(); }

private:
  void moveToDisk();
  Record findOnDisk(Str key, Arena &arena) const;

  RecordStore &store;
  MemoryLease lease;
  KeyIndex keyIndex;
  SpillFile file;
  std::vector<StoredPage> pages;
  Arena keyBytes;
  std::vector<Str> firstKeys;
};

} // namespace ktrc
