// Records in the order of their arrival, in pages that stay in memory while there is room and else go to
// disk.
#pragma once

#include "runtime/base/function_ref.h"
#include "runtime/engine/operator.h"
#include "runtime/relational/memory.h"
#include "runtime/relational/record.h"
#include "runtime/relational/spill_file.h"

namespace ktrc {

/// Records end to end. Its bytes last as long as any copy of it.
struct Page {
  std::shared_ptr<char> bytes;
  size_t size = 0;

  Record first() const { return {bytes.get()}; }
  const char *end() const { return bytes.get() + size; }
};

struct StoredPage {
  /// That of the morsel that the records came from.
  uint64_t sequence = 0;
  size_t count = 0;
  Page inMemory;
  Extent onDisk;

  Page load(const SpillFile &file) const;
};

/// Cuts pages from blocks, which grow with the bytes `held` so far.
class PagePool {
public:
  Page allocate(size_t size, size_t held);

private:
  std::shared_ptr<MemoryBlock> block;
  size_t used = 0;
};

/// Encodes rows, a page's worth at a time. The bytes die with the call.
void encodeInPages(const RecordCodec &codec, const Batch &rows,
                   FunctionRef<void(Str records, size_t count)> take);

/// Reads pages in turn. A copy remembers the place.
class RecordCursor {
public:
  RecordCursor(std::span<const StoredPage> pages, const SpillFile &file) : rest(pages), file(&file) {
    turnPage();
  }

  /// Null at the end. It lasts as long as its page.
  Record record() const { return current; }
  const Page &page() const { return currentPage; }

  void advance() {
    current = current.next();
    if (current.data == currentPage.end())
      turnPage();
  }

  /// Assignment, but cheaper within a page.
  void moveTo(const RecordCursor &other) {
    if (currentPage.bytes == other.currentPage.bytes)
      current = other.current;
    else
      *this = other;
  }

private:
  void turnPage();

  std::span<const StoredPage> rest;
  const SpillFile *file;
  Page currentPage;
  Record current;
};

class RecordStore {
public:
  /// For a store that is read once, front to back. The file cache serves that quicker than fresh memory.
  void preferDisk() { prefersDisk = true; }
  /// Morsels may add their rows at any time. `seal` puts them in order.
  void add(const Work &work, const RecordCodec &codec, const Batch &rows);
  void seal();

  size_t pageCount() const { return pages.size(); }
  size_t recordCount() const { return records; }
  bool hasSpilled() const { return spilled; }
  Page page(size_t index) const { return pages[index].load(file); }
  RecordCursor cursor() const { return {pages, file}; }
  /// Hands over each page in turn, and forgets it.
  void drain(FunctionRef<void(const Page &page, size_t count)> take);
  /// Gives up the memory, once the pages that were handed out have gone.
  void clear();

private:
  std::mutex mutex;
  std::vector<StoredPage> pages;
  size_t records = 0;
  bool spilled = false;
  bool prefersDisk = false;
  PagePool pool;
  MemoryLease lease;
  SpillFile file;
};

/// How many rows an operator should produce at once, so that they stay in the cache.
size_t rowsPerBatch(size_t width);

} // namespace ktrc
