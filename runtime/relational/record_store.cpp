#include "runtime/relational/record_store.h"

#include "runtime/base/environment.h"

#include <algorithm>

namespace ktrc {

Page Page::read(const SpillFile &file, Extent extent) {
  auto block = std::make_shared<MemoryBlock>(extent.size);
  file.read(extent, block->data());
  return {{block, block->data()}, extent.size};
}

void encodeInPages(const RecordCodec &codec, const Batch &rows, size_t pageSize,
                   FunctionRef<void(Str, size_t)> take) {
  thread_local MemoryBlock buffer;
  if (size_t bound = codec.sizeBound(rows.cells, rows.size, rows.width); bound > buffer.size())
    buffer = MemoryBlock(bound + bound / 4);
  char *const start = buffer.data();
  for (size_t row = 0; row < rows.size;) {
    size_t first = row, last = std::min<size_t>(rows.size, row + environment.batchRows);
    char *end = start;
    while (row < last && static_cast<size_t>(end - start) < pageSize)
      end = codec.encode(rows.row(row++), end);
    take({start, end}, row - first);
  }
}

Page RecordStore::keep(Str bytes) {
  if (!block || blockUsed + bytes.size() > block->size()) {
    size_t size = std::max(bytes.size(), std::min(lease.size() / 4, size_t{16} << 20));
    if (!lease.tryGrow(size))
      return {};
    block = std::make_shared<MemoryBlock>(size);
    blockUsed = 0;
  }
  return {{block, block->data() + std::exchange(blockUsed, blockUsed + bytes.size())}, bytes.size()};
}

void RecordStore::add(const Work &work, const RecordCodec &codec, const Batch &rows) {
  encodeInPages(codec, rows, environment.chunkBytes, [&](Str bytes, size_t count) {
    std::unique_lock lock(mutex);
    Stored stored{work.morsel.sequence, keep(bytes)};
    lock.unlock();
    if (stored.inMemory.bytes)
      std::memcpy(const_cast<char *>(stored.inMemory.bytes.get()), bytes.data(), bytes.size());
    else
      stored.onDisk = file.append(bytes);
    lock.lock();
    records += count;
    spilled |= !stored.inMemory.bytes;
    pages.push_back(std::move(stored));
  });
}

void RecordStore::seal() { std::ranges::stable_sort(pages, {}, &Stored::sequence); }

Page RecordStore::page(size_t index) const {
  const Stored &stored = pages[index];
  return stored.inMemory.bytes ? stored.inMemory : Page::read(file, stored.onDisk);
}

void RecordStore::clear() {
  pages.clear();
  block.reset();
  lease.resize(0);
}

void RecordCursor::turnPage() {
  currentPage = nextPage < store->pageCount() ? store->page(nextPage++) : Page();
  current = currentPage.first();
}

} // namespace ktrc
