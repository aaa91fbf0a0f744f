#include "runtime/relational/aggregate.h"

#include "runtime/relational/combiners.h"
#include "runtime/relational/key_table.h"
#include "runtime/relational/sorter.h"

#include <algorithm>
#include <cmath>

namespace ktrc {
namespace {

/// Drives a state, which takes values with `take`, and gives its result and starts afresh with `end`.
template <class State>
class Folding final : public Aggregate {
public:
  template <class... Arguments>
  explicit Folding(Arguments &&...arguments) : state(std::forward<Arguments>(arguments)...) {}

  void add(Arena &arena, const Batch &rows, std::span<const uint32_t> breaks, size_t column,
           const Batch &results) override {
    size_t row = 0;
    auto takeUpTo = [&](size_t end) {
      for (; row < end; ++row)
        state.take(arena, rows.row(row)[column]);
    };
    if constexpr (requires { state.resume(arena); })
      state.resume(arena);
    for (size_t i = 0; i < breaks.size(); ++i) {
      takeUpTo(breaks[i]);
      results.row(i)[column] = state.end(arena);
    }
    takeUpTo(rows.size);
    if constexpr (requires { state.suspend(); })
      state.suspend();
  }

  Value finish(Arena &arena) override { return state.end(arena); }

private:
  State state;
};

template <class Combiner>
class Combined {
public:
  explicit Combined(Type type) : type(type) {}

  void take(Arena &arena, Value next) {
    kept = std::exchange(isEmpty, false) ? next : Combiner::combine(arena, kept, next);
  }
  Value end(Arena &) { return std::exchange(isEmpty, true) ? Value() : kept; }

  /// Within a batch the value views the batch's bytes, and between batches its own.
  void resume(Arena &arena) { kept = arena.copy(kept, type); }
  void suspend() {
    bytes.reset();
    resume(bytes);
  }

private:
  Type type;
  Value kept;
  bool isEmpty = true;
  Arena bytes;
};

class Concatenation {
public:
  explicit Concatenation(std::string separator) : separator(std::move(separator)) {}

  void take(Arena &, Value next) {
    if (!next.isNull())
      (text.empty() ? text : text += separator) += next.text();
  }

  Value end(Arena &arena) {
    if (text.size() > INT32_MAX)
      fail("the concatenated values of one group are longer than a String can be");
    Value result = Value::ofText(arena.copy(text));
    text.clear();
    return result;
  }

private:
  std::string separator;
  std::string text;
};

/// Welford's method, whose rounding is Kettle's.
class Deviation {
public:
  explicit Deviation(bool isOfSample) : isOfSample(isOfSample) {}

  void take(Arena &, Value next) {
    if (next.isNull())
      return;
    double delta = next.number - mean;
    mean += delta / ++count;
    squares += delta * (next.number - mean);
  }

  Value end(Arena &) {
    Value result = count == 0 ? Value() : Value::ofNumber(std::sqrt(squares / (count - isOfSample)));
    count = mean = squares = 0;
    return result;
  }

private:
  bool isOfSample;
  double count = 0;
  double mean = 0;
  double squares = 0;
};

/// The keys of a group that has outgrown memory.
class Overflow {
public:
  bool isEmpty() const { return !sorter; }

  void add(Str key) {
    if (!sorter)
      sorter.emplace();
    page.resize(page.size() + Record::headerSize + key.size());
    Record::ofKey(page.data() + page.size() - Record::headerSize - key.size(), key);
    if (++count == 4096)
      flush();
  }

  /// Visits the keys in order, and forgets them.
  void drain(FunctionRef<void(Str key)> visit) {
    flush();
    sorter->finish();
    while (Record record = sorter->next())
      visit(record.key());
    sorter.reset();
  }

private:
  void flush() {
    if (count > 0)
      sorter->add(page, std::exchange(count, 0));
    page.clear();
  }

  std::optional<Sorter> sorter;
  std::string page;
  size_t count = 0;
};

class DistinctCount {
public:
  void take(Arena &, Value key) {
    if (key.isNull())
      return;
    uint64_t hash = hashKey(key.text());
    if (!seen.index().find(key.text(), hash) && !seen.add(key.text(), hash))
      overflow.add(key.text());
  }

  Value end(Arena &) {
    int64_t count = std::ssize(seen.records());
    seen.clear();
    std::string previous;
    if (!overflow.isEmpty())
      overflow.drain([&](Str key) {
        count += key != previous;
        previous = key;
      });
    return count == 0 ? Value() : Value::ofInteger(count);
  }

private:
  KeyTable seen{0};
  Overflow overflow;
};

class Percentile {
public:
  explicit Percentile(const Attr &description)
      : method(description["method"].text()),
        percent(std::strtod(description["percent"].text().c_str(), nullptr)) {}

  void take(Arena &, Value next) {
    if (next.isNull())
      return;
    ++count;
    if (ranks.size() == ranks.capacity() && overflow.isEmpty() && lease.tryGrow(lease.size() + 512))
      ranks.reserve(lease.size() / sizeof(uint64_t) * 2 / 3);
    if (ranks.size() < ranks.capacity())
      ranks.push_back(rankOfNumber(next.number));
    else
      spill(rankOfNumber(next.number));
  }

  Value end(Arena &) {
    Value result = Value::ofNumber(count == 0 ? std::nan("") : compute());
    ranks.clear();
    count = 0;
    return result;
  }

private:
  void spill(uint64_t rank) {
    auto bytes = __builtin_bit_cast(std::array<char, 8>, __builtin_bswap64(rank));
    overflow.add({bytes.data(), bytes.size()});
  }

  /// The value at a position, counted from one, and the next. Past either end, the value there stands in.
  std::pair<double, double> neighbours(double position) {
    auto indexOf = [&](double at) {
      return static_cast<size_t>(std::clamp(at, 1.0, static_cast<double>(count))) - 1;
    };
    size_t low = indexOf(position), high = indexOf(position + 1);
    if (overflow.isEmpty()) {
      auto nth = ranks.begin() + static_cast<ptrdiff_t>(low);
      std::nth_element(ranks.begin(), nth, ranks.end());
      return {numberOfRank(*nth), numberOfRank(high == low ? *nth : *std::min_element(nth + 1, ranks.end()))};
    }
    for (uint64_t rank : ranks)
      spill(rank);
    std::pair<double, double> found;
    size_t index = 0;
    overflow.drain([&](Str key) {
      if (index == low)
        found.first = numberOfRank(keyWord(key, 0));
      if (index++ == high)
        found.second = numberOfRank(keyWord(key, 0));
    });
    return found;
  }

  /// The methods differ in their rounding too, so each has Kettle's own arithmetic.
  double compute() {
    auto n = static_cast<double>(count);
    if (method == "nearest")
      return neighbours(std::ceil(percent / 100 * n)).first;
    // The last two methods take a fraction, not a percentage.
    double position = method == "interpolated" ? percent * (n + 1) / 100
                      : method == "weighted"   ? percent * (n + 1)
                                               : percent * n;
    double whole = std::floor(position);
    auto [low, high] = neighbours(whole);
    if (position < 1 || position >= n)
      return low;
    if (method == "interpolated")
      return low + (position - whole) * (high - low);
    if (method == "midpoint")
      return position > whole ? high : (low + high) / 2;
    double weight = whole + 1 - position;
    return weight * low + (1 - weight) * high;
  }

  std::string method;
  double percent;
  size_t count = 0;
  std::vector<uint64_t> ranks;
  MemoryLease lease;
  Overflow overflow;
};

} // namespace

std::unique_ptr<Aggregate> makeAggregate(const Attr &description, Type type, const Variables &variables) {
  const std::string &kind = description["kind"].text();
  if (kind == "concat")
    return std::make_unique<Folding<Concatenation>>(variables.expand(description["separator"].text()));
  if (kind == "deviation")
    return std::make_unique<Folding<Deviation>>(description["sample"].flag());
  if (kind == "percentile")
    return std::make_unique<Folding<Percentile>>(description);
  if (kind == "distinct")
    return std::make_unique<Folding<DistinctCount>>();
  std::unique_ptr<Aggregate> combined;
  withCombiner(kind, type, [&]<class Combiner>(Combiner) {
    combined = std::make_unique<Folding<Combined<Combiner>>>(type);
  });
  if (!combined)
    fail("there is no aggregate `{}`", kind);
  return combined;
}

} // namespace ktrc
