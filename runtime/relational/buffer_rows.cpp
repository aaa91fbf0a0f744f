// `rows.buffer` holds all its rows, on disk if need be, and passes them on when it is drained.
#include "runtime/relational/record_store.h"

namespace ktrc {
namespace {

class BufferRows final : public Operator {
public:
  using Operator::Operator;

  Order order() const override { return Order::Parallel; }
  void consume(Work &work, size_t, const Batch &rows) override { store.add(work, codec, rows); }

  bool produce(Work &work) override {
    if (nextPage == 0)
      store.seal();
    if (nextPage == store.pageCount())
      return false;
    work.scratch<const Page *>() = &work.context.arena.make<Page>(store.page(nextPage++));
    return true;
  }

  void decode(Work &work) override {
    const Page &page = *work.scratch<const Page *>();
    Batch &output = work.output();
    for (Record record = page.first(); record.data != page.end(); record = record.next())
      codec.decode(record, output.append());
  }

  void release() override { store.clear(); }

private:
  const RecordCodec codec{node, 0, RecordCodec::Key::None};
  RecordStore store;
  size_t nextPage = 0;
};

} // namespace

KTRC_OPERATOR(rows_buffer, BufferRows);

} // namespace ktrc
