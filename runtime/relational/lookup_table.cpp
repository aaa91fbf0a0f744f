#include "runtime/relational/lookup_table.h"

#include "runtime/relational/sorter.h"

#include <algorithm>

namespace ktrc {

LookupTable::LookupTable(RecordStore &store) : store(store) {
  store.seal();
  if (store.hasSpilled() || !lease.tryGrow(KeyIndex::bytesFor(store.recordCount()))) {
    moveToDisk();
    return;
  }
  keyIndex = KeyIndex(store.recordCount());
  for (RecordCursor cursor = store.cursor(); cursor.record(); cursor.advance())
    keyIndex.put(cursor.record(), hashKey(cursor.record().key()));
}

void LookupTable::moveToDisk() {
  Sorter sorter;
  store.drain([&](const Page &page, size_t count) { sorter.add({page.bytes.get(), page.size}, count); });
  sorter.finish();

  // Each probe reads a page, so they are as small as the memory for their first keys allows.
  constexpr size_t bytesPerFirstKey = 128;
  size_t pageSize = sorter.byteCount() / (lease.allowance() / bytesPerFirstKey + 1);
  RunWriter writer(file, std::clamp<size_t>(pageSize, 1 << 10, 64 << 10));
  std::string latest;
  auto writeLatest = [&] {
    if (writer.startsPage())
      firstKeys.push_back(keyBytes.copy(Record{latest.data()}.key()));
    writer.add({latest.data()});
  };
  while (Record record = sorter.next()) {
    if (!latest.empty() && Record{latest.data()}.key() != record.key())
      writeLatest();
    latest = record.bytes();
  }
  if (!latest.empty())
    writeLatest();
  pages = writer.finish();
  lease.resize(keyBytes.footprint() + pages.size() * (sizeof(StoredPage) + sizeof(Str)));
}

Record LookupTable::findOnDisk(Str key, Arena &arena) const {
  size_t following = std::ranges::upper_bound(firstKeys, key) - firstKeys.begin();
  if (following == 0)
    return {};
  for (RecordCursor cursor({&pages[following - 1], 1}, file); cursor.record(); cursor.advance())
    if (equalText(cursor.record().key(), key))
      return {arena.copy(cursor.record().bytes()).data()};
  return {};
}

} // namespace ktrc
