// `rows.product` pairs each row of its first input with each of its second, which the first must wait for.
// Both have empty keys.
//
// Usually the second has a row or two, and the first streams through. Otherwise the first is held too, so
// that the many pairs can be shared out among the threads.
#include "runtime/relational/merging_operator.h"

namespace ktrc {
namespace {

class ProductRows final : public MergingOperator {
public:
  ProductRows(const NodePlan &node, StepRun &step) : MergingOperator(node, step, true) {}

  void consume(Work &work, size_t port, const Batch &rows) override {
    if (port == inner || stores[inner].recordCount() > mostForStreaming || stores[inner].hasSpilled())
      return MergingOperator::consume(work, port, rows);
    if (std::lock_guard lock(mutex); !std::exchange(isSealed, true))
      stores[inner].seal();
    std::vector<Record> records;
    for (RecordCursor cursor = stores[inner].cursor(); cursor.record(); cursor.advance())
      records.push_back(cursor.record());
    Batch &output = work.output();
    for (size_t i = 0; i < rows.size; ++i)
      for (Record record : records) {
        Value *row = output.append(rows.origins[i]);
        carry(row, 0, rows.row(i), outer);
        codecs[inner].decode(record, row);
      }
  }

private:
  static constexpr size_t outer = 0, inner = 1, mostForStreaming = 4;

  void start() override { innerStart = cursors[inner]; }

  void pick(Picks &picks) override {
    while (!picks.isFull() && cursors[outer].record() && cursors[inner].record()) {
      picks.add(outer, cursors[outer]);
      picks.add(inner, cursors[inner]);
      cursors[inner].advance();
      if (!cursors[inner].record()) {
        cursors[inner] = *innerStart;
        cursors[outer].advance();
      }
    }
  }

  std::mutex mutex;
  bool isSealed = false;
  std::optional<RecordCursor> innerStart;
};

} // namespace

KTRC_OPERATOR(rows_product, ProductRows);

} // namespace ktrc
