// `rows.shift {offsets: [1, -2]}` is a window over runs of rows with the same key, their first column.
//
// For each offset there is a further column. The output begins with its value in the row so many places
// later, or null if the run does not reach there.
#include "runtime/relational/record_store.h"
#include "runtime/text/compare.h"

#include <algorithm>

namespace ktrc {
namespace {

class ShiftRows final : public Operator {
public:
  ShiftRows(const NodePlan &node, StepRun &step) : Operator(node, step) {
    for (const Attr &offset : settings["offsets"].items()) {
      ahead = std::max(ahead, offsets.emplace_back(offset.integer()));
      behind = std::max(behind, -offset.integer());
    }
  }

  void consume(Work &work, size_t, const Batch &rows) override {
    restoreTail(work.context.arena);
    int64_t tailCount = std::ssize(window);
    for (size_t i = 0; i < rows.size; ++i)
      window.push_back(rows.row(i));
    int64_t end = std::max(done, std::ssize(window) - ahead);
    // A row counts as coming from the one that completes its window.
    emit(work.output(), end, [&](int64_t row) { return rows.origins[row + ahead - tailCount]; });
    keepTail(end);
  }

  bool produce(Work &work) override {
    restoreTail(work.context.arena);
    emit(work.output(), std::ssize(window), [&](int64_t row) { return static_cast<uint32_t>(row - done); });
    tail.clear();
    done = 0;
    return work.output().size > 0;
  }

private:
  template <class OriginOf>
  void emit(Batch &output, int64_t end, OriginOf originOf) {
    runs.assign(window.size(), 0);
    for (size_t i = 1; i < window.size(); ++i)
      runs[i] = runs[i - 1] + !equalText(window[i]->text(), window[i - 1]->text());
    for (int64_t row = done; row < end; ++row) {
      Value *cells = output.append(originOf(row));
      for (size_t i = 0; i < offsets.size(); ++i) {
        auto other = static_cast<size_t>(row + offsets[i]);
        cells[i] = other < window.size() && runs[other] == runs[row] ? window[other][1 + i] : Value();
      }
      carry(cells, 0, window[row], 0);
    }
  }

  void keepTail(int64_t end) {
    done = std::min(end, behind);
    tail.clear();
    for (const Value *row : std::span(window).subspan(end - done)) {
      size_t start = tail.size();
      tail.resize(start + codec.sizeBound(row, 1, 0) + overread);
      tail.resize(codec.encode(row, tail.data() + start) - tail.data());
    }
  }

  void restoreTail(Arena &arena) {
    window.clear();
    Str bytes = arena.copy(tail);
    for (Record record{bytes.data()}; record.data != bytes.end(); record = record.next()) {
      auto *row = arena.allocateArray<Value>(node.inputs[0].types.size());
      codec.decode(record, row);
      window.push_back(row);
    }
  }

  const RecordCodec codec{node.inputs[0].types, RecordCodec::Key::None};
  std::vector<int64_t> offsets;
  int64_t ahead = 0;
  int64_t behind = 0;

  /// The records of the rows that later batches need, of which the first `done` have come out already.
  std::string tail;
  int64_t done = 0;
  /// The tail and the batch, and the number of each row's run.
  std::vector<const Value *> window;
  std::vector<uint32_t> runs;
};

} // namespace

KTRC_OPERATOR(rows_shift, ShiftRows);

} // namespace ktrc
