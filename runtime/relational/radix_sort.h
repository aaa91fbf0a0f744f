// A stable sort of records in memory, by their keys, on all cores.
#pragma once

#include "runtime/relational/record_store.h"

namespace ktrc {

struct SortEntry {
  /// Eight bytes of the key, so that most steps need not touch the record.
  uint64_t word;
  Record record;
};

/// Gives a SortEntry for each record of the pages. While it works, it takes as much memory again.
MemoryBlock sortRecords(std::span<const StoredPage> pages);

} // namespace ktrc
