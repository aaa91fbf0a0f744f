// Tells, for each row of its second input, whether the row's key is among those of its first.
//
// Keys are Strings. The rows wait in memory until all keys have arrived.
#include "runtime/base/environment.h"
#include "runtime/dictionary/dictionary.h"
#include "runtime/engine/operator.h"

#include <deque>

namespace ktrc {
namespace {

class MarkMembers final : public Operator {
public:
  using Operator::Operator;

  void consume(Work &, size_t port, const Batch &rows) override {
    const std::vector<Type> &types = node.inputs[port].types;
    for (size_t i = 0; i < rows.size; ++i) {
      Value *copy = storage.allocateArray<Value>(types.size());
      for (size_t column = 0; column < types.size(); ++column)
        copy[column] = storage.copy(rows.row(i)[column], types[column]);
      if (port == rowPort)
        waiting.push_back(copy);
      else if (!copy->isNull())
        keys.put(copy->text(), {});
    }
  }

  bool produce(Work &work) override {
    Batch &output = work.output();
    for (; !waiting.empty() && output.size < environment.batchRows; waiting.pop_front()) {
      const Value *row = waiting.front();
      Value *marked = output.append();
      marked[0] = Value::ofInteger(!row->isNull() && keys.find(row->text()));
      carry(marked, 0, row, rowPort);
    }
    return output.size > 0;
  }

private:
  static constexpr size_t rowPort = 1;

  Arena storage;
  Dictionary keys;
  std::deque<const Value *> waiting;
};

} // namespace

KTRC_OPERATOR(rows_mark_members, MarkMembers);

} // namespace ktrc
