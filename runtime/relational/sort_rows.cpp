// `rows.sort {folder: "..."}` sorts rows by the key in their first column, and keeps ties in order.
// Its output begins with the key too.
#include "runtime/base/environment.h"
#include "runtime/io/path.h"
#include "runtime/relational/sorter.h"

namespace ktrc {
namespace {

class SortRows final : public Operator {
public:
  using Operator::Operator;

  void open() override {
    std::string folder = expanded("folder");
    sorter = std::make_unique<Sorter>(folder.starts_with("file:") ? localPath(folder) : folder);
  }

  Order order() const override { return Order::Parallel; }

  void consume(Work &work, size_t, const Batch &rows) override {
    rowCount += rows.size;
    sorter->add(work, codec, rows);
  }

  bool produce(Work &work) override {
    if (batchRows == 0) {
      sorter->finish();
      size_t recordSize = sorter->byteCount() / (rowCount + 1) + 1;
      batchRows = std::min(rowsPerBatch(work.output().width), environment.chunkBytes / recordSize + 1);
    }
    auto &entries = work.scratch<std::span<const SortEntry>>();
    entries = sorter->hasSpilled() ? merge(work.context.arena) : sorter->take(batchRows);
    return !entries.empty();
  }

  void decode(Work &work) override {
    auto entries = work.scratch<std::span<const SortEntry>>();
    Batch &output = work.output();
    output.reserve(entries.size());
    for (size_t i = 0; i < entries.size(); ++i) {
      entries[std::min(i + 16, entries.size() - 1)].record.prefetch();
      Value *row = output.append();
      row[0] = Value::ofText(entries[i].record.key());
      codec.decode(entries[i].record, row);
    }
  }

  void release() override { sorter.reset(); }

private:
  std::span<const SortEntry> merge(Arena &arena) {
    auto *entries = arena.allocateArray<SortEntry>(batchRows);
    size_t count = 0;
    for (Record record; count < batchRows && (record = sorter->next());)
      entries[count++].record = {arena.copy(record.bytes()).data()};
    return {entries, count};
  }

  const RecordCodec codec{node, 0, RecordCodec::Key::FirstColumn};
  std::unique_ptr<Sorter> sorter;
  std::atomic<size_t> rowCount = 0;
  size_t batchRows = 0;
};

} // namespace

KTRC_OPERATOR(rows_sort, SortRows);

} // namespace ktrc
