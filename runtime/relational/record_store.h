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
  std::shared_ptr<const char> bytes;
  size_t size = 0;

  Record first() const { return {bytes.get()}; }
  const char *end() const { return bytes.get() + size; }
  static Page read(const SpillFile &file, Extent extent);
};

/// Encodes rows, in pieces of about `pageSize` bytes. The pieces die with the call.
void encodeInPages(const RecordCodec &codec, const Batch &rows, size_t pageSize,
                   FunctionRef<void(Str records, size_t count)> take);

class RecordStore {
public:
  /// Morsels may add their rows at any time. `seal` puts them in order.
  void add(const Work &work, const RecordCodec &codec, const Batch &rows);
  void seal();

  size_t pageCount() const { return pages.size(); }
  size_t recordCount() const { return records; }
  bool hasSpilled() const { return spilled; }
  Page page(size_t index) const;
  /// Gives up the memory, once the pages that were handed out have gone.
  void clear();

private:
  struct Stored {
    uint64_t sequence;
    Page inMemory;
    Extent onDisk;
  };

  Page keep(Str bytes);

  std::mutex mutex;
  std::vector<Stored> pages;
  size_t records = 0;
  bool spilled = false;
  /// The block that pages are being cut from.
  std::shared_ptr<MemoryBlock> block;
  size_t blockUsed = 0;
  MemoryLease lease;
  SpillFile file;
};

/// Reads a sealed store. A copy remembers the place.
class RecordCursor {
public:
  explicit RecordCursor(const RecordStore &store) : store(&store) { turnPage(); }

  /// Null at the end.
  Record record() const { return current; }
  const Page &page() const { return currentPage; }
  void advance() {
    current = current.next();
    if (current.data == currentPage.end())
      turnPage();
  }

private:
  void turnPage();

  const RecordStore *store;
  size_t nextPage = 0;
  Page currentPage;
  Record current;
};

} // namespace ktrc
