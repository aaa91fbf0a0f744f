// `rows.lookup` gives each row of its second input the columns of the last row of its first that has the same
// key. The second must wait for the first. The output begins with whether there was such a row.
#include "runtime/relational/lookup_table.h"

namespace ktrc {
namespace {

class LookUpRows final : public Operator {
public:
  using Operator::Operator;

  Order order() const override { return Order::Parallel; }

  void consume(Work &work, size_t port, const Batch &rows) override {
    if (port == tablePort)
      return store.add(work, codec, rows);
    const LookupTable &built = builtTable();
    Batch &output = work.output();
    output.reserve(rows.size);
    built.index().findEach(rows, [&](size_t i, Record found, Str key, uint64_t hash) {
      if (built.isOnDisk())
        found = built.find(key, hash, work.context.arena);
      Value *row = output.append(rows.origins[i]);
      row[0] = Value::ofInteger(static_cast<bool>(found));
      codec.decode(found, row);
    });
    carryColumns(node, probePort, rows, output);
  }

  void release() override {
    table.reset();
    store.clear();
  }

private:
  static constexpr size_t tablePort = 0, probePort = 1;

  const LookupTable &builtTable() {
    std::lock_guard lock(mutex);
    if (failure)
      std::rethrow_exception(failure);
    try {
      return table ? *table : table.emplace(store);
    } catch (...) {
      failure = std::current_exception();
      throw;
    }
  }

  const RecordCodec codec{node, tablePort, RecordCodec::Key::FirstColumn};
  RecordStore store;
  std::mutex mutex;
  std::optional<LookupTable> table;
  std::exception_ptr failure;
};

} // namespace

KTRC_OPERATOR(rows_lookup, LookUpRows);

} // namespace ktrc
