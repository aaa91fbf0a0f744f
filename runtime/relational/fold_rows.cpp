// `group.fold {aggregates: [...], always: true}` turns each run of rows with the same key, their first
// column, into one row: the key, and an aggregate of each other column (see aggregate.h). With `always`, no
// rows at all give one row too, whose key is null.
#include "runtime/engine/operator.h"
#include "runtime/relational/aggregate.h"
#include "runtime/text/compare.h"

namespace ktrc {
namespace {

class FoldRows final : public Operator {
public:
  using Operator::Operator;

  void open() override {
    const std::vector<Type> &types = node.inputs[0].types;
    aggregates.push_back(makeAggregate(Attr::dict({{"kind", "first"}}), types[0], step.variables));
    for (const Attr &description : settings["aggregates"].items())
      aggregates.push_back(makeAggregate(description, types[aggregates.size()], step.variables));
  }

  void consume(Work &work, size_t, const Batch &rows) override {
    breaks.clear();
    if (lastKey && *lastKey != rows.row(0)->text())
      breaks.push_back(0);
    for (uint32_t row = 1; row < rows.size; ++row)
      if (!equalText(rows.row(row)->text(), rows.row(row - 1)->text()))
        breaks.push_back(row);
    lastKey = rows.row(rows.size - 1)->text();

    Batch &output = work.output();
    output.reserve(breaks.size());
    for (size_t column = 0; column < aggregates.size(); ++column)
      aggregates[column]->add(work.context.arena, rows, breaks, column, output);
    // Only now, so that a failure above passes on no row that is half made.
    for (uint32_t row : breaks)
      output.append(rows.origins[row]);
  }

  bool produce(Work &work) override {
    if (std::exchange(hasEnded, true) || (!lastKey && !settings["always"].flag()))
      return false;
    Batch &output = work.output();
    output.reserve(1);
    for (size_t column = 0; column < aggregates.size(); ++column)
      output.row(0)[column] = aggregates[column]->finish(work.context.arena);
    output.append();
    return true;
  }

  void release() override { aggregates.clear(); }

private:
  std::vector<std::unique_ptr<Aggregate>> aggregates;
  std::optional<std::string> lastKey;
  std::vector<uint32_t> breaks;
  bool hasEnded = false;
};

} // namespace

KTRC_OPERATOR(group_fold, FoldRows);

} // namespace ktrc
