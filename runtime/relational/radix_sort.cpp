// Splits a range by the highest bits in which its words differ. Where all are equal, the keys' next eight
// bytes take their place. Large ranges are split by all threads together, and the rest are shared out.
#include "runtime/relational/radix_sort.h"

#include "runtime/base/environment.h"
#include "runtime/relational/key.h"

#include <algorithm>
#include <bit>
#include <thread>

namespace ktrc {
namespace {

constexpr size_t mostForInsertion = 24;
constexpr size_t leastForThreads = size_t{1} << 15;

template <class Task>
void inParallel(size_t threads, size_t taskCount, Task task) {
  if (threads == 1) {
    for (size_t i = 0; i < taskCount; ++i)
      task(i);
    return;
  }
  std::atomic<size_t> next = 0;
  auto work = [&] {
    for (size_t i = next++; i < taskCount; i = next++)
      task(i);
  };
  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 < std::min(threads, taskCount))
    helpers.emplace_back(work);
  work();
}

/// Entries whose keys agree up to `depth`, where their words begin.
struct Range {
  size_t first;
  size_t count;
  uint32_t depth;
  bool isInScratch;
};

class RangeSorter {
public:
  RangeSorter(SortEntry *result, SortEntry *scratch, size_t threads)
      : result(result), scratch(scratch), threads(threads), surveys(threads) {}

  /// Sorts the range, but for the parts that it adds to `pending`.
  void split(Range range) {
    if (range.count <= mostForInsertion)
      return finishSmall(range);
    Survey survey = surveyWords(range);
    if (survey.differences == 0)
      deepen(range);
    else if (survey.isSorted)
      splitIntoTies(range);
    else
      distribute(range, std::bit_width(survey.differences));
  }

  void sort(Range range) {
    for (pending = {range}; !pending.empty();)
      split(takePending());
  }

  Range takePending() {
    Range range = pending.back();
    pending.pop_back();
    return range;
  }

  std::vector<Range> pending;

private:
  struct Survey {
    uint64_t differences = 0;
    bool isSorted = true;
  };

  SortEntry *entriesOf(const Range &range) const {
    return (range.isInScratch ? scratch : result) + range.first;
  }

  /// Gives each thread one piece: `task(piece, begin, end)`.
  template <class Task>
  void inPieces(const Range &range, Task task) const {
    SortEntry *entries = entriesOf(range);
    inParallel(threads, threads, [&](size_t piece) {
      task(piece, entries + range.count * piece / threads, entries + range.count * (piece + 1) / threads);
    });
  }

  void settle(Range &range) const {
    if (std::exchange(range.isInScratch, false))
      std::copy_n(scratch + range.first, range.count, result + range.first);
  }

  void finishSmall(Range range) const {
    const SortEntry *from = entriesOf(range);
    SortEntry *to = result + range.first;
    auto precedes = [](const SortEntry &a, const SortEntry &b) {
      return a.word != b.word ? a.word < b.word : compareKeys(a.record.key(), b.record.key()) < 0;
    };
    for (size_t i = 0; i < range.count; ++i) {
      SortEntry entry = from[i];
      size_t at = i;
      for (; at > 0 && precedes(entry, to[at - 1]); --at)
        to[at] = to[at - 1];
      to[at] = entry;
    }
  }

  void finishOrDefer(const Range &range) {
    if (range.count <= mostForInsertion)
      finishSmall(range);
    else
      pending.push_back(range);
  }

  Survey surveyWords(const Range &range) {
    inPieces(range, [&](size_t piece, const SortEntry *entry, const SortEntry *end) {
      Survey survey;
      for (entry += piece == 0; entry < end; ++entry) {
        survey.differences |= entry->word ^ entry[-1].word;
        survey.isSorted &= entry[-1].word <= entry->word;
      }
      surveys[piece] = survey;
    });
    Survey whole;
    for (const Survey &survey : surveys)
      whole = {whole.differences | survey.differences, whole.isSorted && survey.isSorted};
    return whole;
  }

  void deepen(Range range) {
    range.depth += 8;
    // No key is a prefix of another, so if one has ended, they are all the same.
    if (entriesOf(range)->record.key().size() <= range.depth)
      return settle(range);
    inPieces(range, [depth = range.depth](size_t, SortEntry *entry, SortEntry *end) {
      for (; entry < end; ++entry) {
        __builtin_prefetch(std::min(entry + 24, end - 1)->record.data + 4);
        __builtin_prefetch(std::min(entry + 24, end - 1)->record.data + Record::headerSize + depth + 7);
        entry->word = keyWord(entry->record.key(), depth);
      }
    });
    pending.push_back(range);
  }

  void splitIntoTies(Range range) {
    settle(range);
    const SortEntry *entries = entriesOf(range);
    for (size_t first = 0, end = 1; first < range.count; first = end++) {
      while (end < range.count && entries[end].word == entries[first].word)
        ++end;
      if (end - first > 1)
        finishOrDefer({range.first + first, end - first, range.depth, false});
    }
  }

  void distribute(const Range &range, int differingBits) {
    int bits = std::min({differingBits, static_cast<int>(std::bit_width(range.count)) - 1, 12});
    size_t buckets = size_t{1} << bits;
    auto bucketOf = [shift = differingBits - bits, buckets](const SortEntry *entry) {
      return entry->word >> shift & (buckets - 1);
    };
    places.assign(buckets * threads, 0);
    inPieces(range, [&, bucketOf](size_t piece, const SortEntry *entry, const SortEntry *end) {
      for (size_t *counts = &places[piece * buckets]; entry < end; ++entry)
        ++counts[bucketOf(entry)];
    });
    for (size_t bucket = 0, place = range.first; bucket < buckets; ++bucket)
      for (size_t piece = 0; piece < threads; ++piece)
        place += std::exchange(places[piece * buckets + bucket], place);
    SortEntry *to = range.isInScratch ? result : scratch;
    inPieces(range, [&, bucketOf, to](size_t piece, const SortEntry *entry, const SortEntry *end) {
      for (size_t *next = &places[piece * buckets]; entry < end; ++entry)
        to[next[bucketOf(entry)]++] = *entry;
    });
    size_t first = range.first;
    for (size_t end : std::span(places).last(buckets))
      if (end > first) {
        finishOrDefer({first, end - first, range.depth, !range.isInScratch});
        first = end;
      }
  }

  SortEntry *result;
  SortEntry *scratch;
  size_t threads;
  std::vector<Survey> surveys;
  /// By piece, then by bucket.
  std::vector<size_t> places;
};

} // namespace

MemoryBlock sortRecords(std::span<const StoredPage> pages) {
  std::vector<size_t> firstOfPage;
  size_t count = 0;
  for (const StoredPage &page : pages)
    firstOfPage.push_back(std::exchange(count, count + page.count));
  size_t threads = std::clamp<size_t>(count / leastForThreads, 1, environment.threads);
  MemoryBlock result(count * sizeof(SortEntry)), scratch(count * sizeof(SortEntry));

  inParallel(threads, threads, [&](size_t piece) {
    for (size_t i = pages.size() * piece / threads; i < pages.size() * (piece + 1) / threads; ++i) {
      const Page &page = pages[i].inMemory;
      SortEntry *entry = result.as<SortEntry>() + firstOfPage[i];
      for (Record record = page.first(); record.data != page.end(); record = record.next()) {
        __builtin_prefetch(record.data + 2048);
        __builtin_prefetch(record.data + 2048 + 64);
        *entry++ = {keyWord(record.key(), 0), record};
      }
    }
  });

  RangeSorter together(result.as<SortEntry>(), scratch.as<SortEntry>(), threads);
  std::vector<Range> shared;
  for (together.pending = {{0, count, 0, false}}; !together.pending.empty();) {
    Range range = together.takePending();
    if (threads > 1 && range.count > std::max(leastForThreads, count / threads / 4))
      together.split(range);
    else
      shared.push_back(range);
  }
  std::atomic<size_t> next = 0;
  inParallel(threads, threads, [&](size_t) {
    RangeSorter alone(result.as<SortEntry>(), scratch.as<SortEntry>(), 1);
    for (size_t i = next++; i < shared.size(); i = next++)
      alone.sort(shared[i]);
  });
  return result;
}

} // namespace ktrc
