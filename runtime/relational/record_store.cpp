#include "runtime/relational/record_store.h"

#include "runtime/base/environment.h"

#include <algorithm>
#include <bit>

namespace ktrc {

Page StoredPage::load(const SpillFile &file) const {
  if (inMemory.bytes)
    return inMemory;
  Page page = PagePool().allocate(onDisk.size, 0);
  file.read(onDisk, page.bytes.get());
  return page;
}

Page PagePool::allocate(size_t size, size_t held) {
  if (!block || used + size > block->size()) {
    size_t largest = std::min(environment.memoryLimit / 32, size_t{32} << 20);
    block = std::make_shared<MemoryBlock>(std::max(size, std::min(std::bit_ceil(held * 4), largest)));
    used = 0;
  }
  return {{block, block->data() + std::exchange(used, used + size)}, size};
}

void encodeInPages(const RecordCodec &codec, const Batch &rows, FunctionRef<void(Str, size_t)> take) {
  thread_local MemoryBlock buffer;
  if (size_t bound = codec.sizeBound(rows.cells, rows.size, rows.width); bound > buffer.size())
    buffer = MemoryBlock(bound + bound / 4);
  char *const start = buffer.data();
  for (size_t row = 0; row < rows.size;) {
    size_t first = row, last = std::min<size_t>(rows.size, row + environment.batchRows);
    char *end = start;
    while (row < last && static_cast<size_t>(end - start) < environment.chunkBytes)
      end = codec.encode(rows.row(row++), end);
    take({start, end}, row - first);
  }
}

void RecordCursor::turnPage() {
  currentPage = rest.empty() ? Page() : rest.front().load(*file);
  rest = rest.subspan(!rest.empty());
  current = currentPage.first();
}

void RecordStore::add(const Work &work, const RecordCodec &codec, const Batch &rows) {
  encodeInPages(codec, rows, [&](Str bytes, size_t count) {
    StoredPage stored{work.morsel.sequence, count};
    constexpr size_t alwaysInMemory = size_t{16} << 20;
    bool goesToDisk = prefersDisk && lease.size() > alwaysInMemory && hasAmpleSpillRoom();
    std::unique_lock lock(mutex);
    if (!goesToDisk && lease.tryGrow(bytes.size()))
      stored.inMemory = pool.allocate(bytes.size(), lease.size());
    lock.unlock();
    if (stored.inMemory.bytes)
      std::memcpy(stored.inMemory.bytes.get(), bytes.data(), bytes.size());
    else
      stored.onDisk = file.append(bytes);
    lock.lock();
    records += count;
    spilled |= !stored.inMemory.bytes;
    pages.push_back(std::move(stored));
  });
}

void RecordStore::seal() { std::ranges::stable_sort(pages, {}, &StoredPage::sequence); }

void RecordStore::drain(FunctionRef<void(const Page &, size_t)> take) {
  for (StoredPage &stored : pages) {
    take(stored.load(file), stored.count);
    lease.resize(lease.size() - std::exchange(stored.inMemory, {}).size);
  }
  clear();
}

void RecordStore::clear() {
  pages.clear();
  pool = {};
  lease.resize(0);
}

size_t rowsPerBatch(size_t width) {
  return std::min(environment.batchRows, std::max<size_t>(16384 / (width + 1), 16));
}

} // namespace ktrc
