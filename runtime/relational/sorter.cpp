#include "runtime/relational/sorter.h"

#include "runtime/engine/pipeline.h"
#include "runtime/relational/key.h"

#include <algorithm>

namespace ktrc {

/// The most runs that are merged at once.
static constexpr size_t fanIn = 128;

void RunWriter::add(Record record) {
  buffer += record.bytes();
  if (buffer.size() >= pageSize)
    writePage();
}

void RunWriter::writePage() {
  if (!buffer.empty())
    pages.push_back({.onDisk = file.append(buffer)});
  buffer.clear();
}

std::vector<StoredPage> RunWriter::finish() {
  writePage();
  return std::move(pages);
}

/// A tournament: each inner node remembers who lost there, so a new record plays one match per level.
class Sorter::Merger {
public:
  Merger(std::span<const Run> runs, const SpillFile &file) : losers(runs.size()) {
    for (const Run &run : runs)
      cursors.emplace_back(run, file);
    winner = play(1);
  }

  Record next() {
    if (std::exchange(hasStarted, true) && cursors[winner.run].record()) {
      cursors[winner.run].advance();
      Player rising = playerOf(winner.run);
      for (size_t node = (rising.run + cursors.size()) / 2; node > 0; node /= 2)
        if (beats(losers[node], rising))
          std::swap(losers[node], rising);
      winner = rising;
    }
    return cursors[winner.run].record();
  }

private:
  struct Player {
    __uint128_t prefix;
    size_t run;
  };

  Player playerOf(size_t run) const {
    Record record = cursors[run].record();
    if (!record)
      return {~__uint128_t{0}, run};
    return {__uint128_t{keyWord(record.key(), 0)} << 64 | keyWord(record.key(), 8), run};
  }

  bool beats(const Player &a, const Player &b) const {
    if (a.prefix != b.prefix)
      return a.prefix < b.prefix;
    Record first = cursors[a.run].record(), second = cursors[b.run].record();
    int order = first && second ? compareKeys(first.key(), second.key()) : first ? -1 : 1;
    return order != 0 ? order < 0 : a.run < b.run;
  }

  Player play(size_t node) {
    if (node >= cursors.size())
      return playerOf(node - cursors.size());
    Player better = play(2 * node);
    losers[node] = play(2 * node + 1);
    if (beats(losers[node], better))
      std::swap(losers[node], better);
    return better;
  }

  std::vector<RecordCursor> cursors;
  std::vector<Player> losers;
  Player winner;
  bool hasStarted = false;
};

Sorter::Sorter(std::string folder) : file(std::move(folder)) {}
Sorter::~Sorter() = default;

static size_t costOf(const StoredPage &page) {
  return page.inMemory.size + page.count * 2 * sizeof(SortEntry);
}

void Sorter::add(const Work &work, const RecordCodec &codec, const Batch &rows) {
  encodeInPages(codec, rows, [&](Str records, size_t count) {
    store(records, count, work.morsel.sequence, work.morsel.pipeline);
  });
}

void Sorter::store(Str records, size_t count, uint64_t sequence, Pipeline *pipeline) {
  std::unique_lock lock(mutex);
  StoredPage page{sequence, count, pool.allocate(records.size(), lease.size())};
  lock.unlock();
  std::memcpy(page.inMemory.bytes.get(), records.data(), records.size());
  lock.lock();
  totalBytes += records.size();
  lease.resize(lease.size() + costOf(page));
  pages.push_back(std::move(page));
  // Ties keep their order only if no later run has rows that came before those of this one.
  if (lease.size() > lease.allowance())
    spill(pipeline ? pipeline->oldestUnderWay() : UINT64_MAX);
}

size_t Sorter::runPageSize() const {
  return std::clamp<size_t>(lease.allowance() / fanIn / 2, 4 << 10, 256 << 10);
}

void Sorter::spill(uint64_t lastSequence) {
  std::ranges::stable_sort(pages, {}, &StoredPage::sequence);
  std::span<StoredPage> complete(pages.begin(),
                                 std::ranges::upper_bound(pages, lastSequence, {}, &StoredPage::sequence));
  if (complete.empty())
    return;
  MemoryBlock sorted = sortRecords(complete);
  RunWriter writer(file, runPageSize());
  const SortEntry *entry = sorted.as<SortEntry>(), *end = entry + sorted.size() / sizeof(SortEntry);
  for (; entry < end; ++entry) {
    std::min(entry + 12, end - 1)->record.prefetch();
    writer.add(entry->record);
  }
  runs.push_back(writer.finish());
  for (const StoredPage &page : complete)
    lease.resize(lease.size() - costOf(page));
  pages.erase(pages.begin(), pages.begin() + std::ssize(complete));
}

void Sorter::finish() {
  pool = {};
  if (runs.empty()) {
    std::ranges::stable_sort(pages, {}, &StoredPage::sequence);
    entries = sortRecords(pages);
    unread = {entries.as<SortEntry>(), entries.size() / sizeof(SortEntry)};
    lease.resize(totalBytes + entries.size());
    return;
  }
  spill(UINT64_MAX);
  for (size_t first = 0; runs.size() > fanIn; first = first + 2 < runs.size() ? first + 1 : 0) {
    size_t count = std::min({fanIn, runs.size() - fanIn + 1, runs.size() - first});
    RunWriter writer(file, runPageSize());
    Merger part(std::span(runs).subspan(first, count), file);
    while (Record record = part.next())
      writer.add(record);
    auto merged = runs.begin() + static_cast<ptrdiff_t>(first);
    *merged = writer.finish();
    runs.erase(merged + 1, merged + static_cast<ptrdiff_t>(count));
  }
  lease.resize(runs.size() * runPageSize());
  merger = std::make_unique<Merger>(runs, file);
}

std::span<const SortEntry> Sorter::take(size_t count) {
  count = std::min(count, unread.size());
  return std::exchange(unread, unread.subspan(count)).first(count);
}

Record Sorter::next() { return merger ? merger->next() : unread.empty() ? Record() : take(1).front().record; }

} // namespace ktrc
