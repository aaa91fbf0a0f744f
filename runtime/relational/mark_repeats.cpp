// `rows.mark_repeats` tells whether an earlier row had the same key, its first column.
//
// Its output begins with that Boolean and with whether it is certain. It is not from the first key on that
// finds no room in memory: from there, only `true` can be trusted, and a sort must settle the rest.
#include "runtime/relational/key_table.h"
#include "runtime/relational/record_store.h"

namespace ktrc {
namespace {

class MarkRepeats final : public Operator {
public:
  using Operator::Operator;

  void consume(Work &work, size_t, const Batch &rows) override {
    Batch &output = work.output();
    output.reserve(rows.size);
    seen->index().findEach(rows, [&](size_t i, Record found, Str key, uint64_t hash) {
      bool isRepeat = static_cast<bool>(found);
      isCertain &= isRepeat || seen->add(key, hash);
      Value *row = output.append(rows.origins[i]);
      row[0] = Value::ofInteger(isRepeat);
      row[1] = Value::ofInteger(isCertain);
    });
    carryColumns(node, 0, rows, output);
  }

  void release() override { seen.reset(); }

private:
  std::optional<KeyTable> seen{0};
  bool isCertain = true;
};

} // namespace

KTRC_OPERATOR(rows_mark_repeats, MarkRepeats);

} // namespace ktrc
