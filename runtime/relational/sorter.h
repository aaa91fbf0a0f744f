// A stable sort of any number of records. Those that fit are sorted in memory; otherwise sorted runs go to
// disk and are merged.
#pragma once

#include "runtime/relational/radix_sort.h"

namespace ktrc {

/// Writes records to a file in pages.
class RunWriter {
public:
  RunWriter(SpillFile &file, size_t pageSize) : file(file), pageSize(pageSize) {}

  /// Whether the next record will be the first of a page.
  bool startsPage() const { return buffer.empty(); }
  void add(Record record);
  std::vector<StoredPage> finish();

private:
  void writePage();

  SpillFile &file;
  size_t pageSize;
  std::string buffer;
  std::vector<StoredPage> pages;
};

class Sorter {
public:
  /// See SpillFile for the folder.
  explicit Sorter(std::string folder = {});
  ~Sorter();

  /// Morsels may add their rows at any time; they count as having come in input order.
  void add(const Work &work, const RecordCodec &codec, const Batch &rows);
  /// Adds records that lie end to end, after all others.
  void add(Str records, size_t count) { store(records, count, 0, nullptr); }
  /// Ends the adding.
  void finish();

  /// Null at the end. A record lasts until the next call, or if nothing has spilled, as long as the sorter.
  Record next();
  bool hasSpilled() const { return !runs.empty(); }
  /// What `next` would give in so many calls, if nothing has spilled.
  std::span<const SortEntry> take(size_t count);
  size_t byteCount() const { return totalBytes; }

private:
  using Run = std::vector<StoredPage>;
  class Merger;

  void store(Str records, size_t count, uint64_t sequence, Pipeline *pipeline);
  /// Writes a run of the pages of morsels up to this one.
  void spill(uint64_t lastSequence);
  size_t runPageSize() const;

  std::mutex mutex;
  PagePool pool;
  std::vector<StoredPage> pages;
  size_t totalBytes = 0;
  MemoryLease lease;
  SpillFile file;
  std::vector<Run> runs;

  MemoryBlock entries;
  std::span<const SortEntry> unread;
  std::unique_ptr<Merger> merger;
};

} // namespace ktrc
