// `rows.interleave` merges sorted inputs of the same columns into one sorted stream.
#include "runtime/relational/key.h"
#include "runtime/relational/merging_operator.h"

#include <algorithm>

namespace ktrc {
namespace {

class InterleaveRows final : public MergingOperator {
public:
  InterleaveRows(const NodePlan &node, StepRun &step) : MergingOperator(node, step, false) {}

private:
  Str keyOf(size_t port) const { return cursors[port].record().key(); }

  void start() override {
    for (size_t port = cursors.size(); port-- > 0;)
      if (cursors[port].record())
        queue.push_back(port);
    std::ranges::stable_sort(queue, {}, [&](size_t port) { return keyOf(port); });
  }

  void pick(Picks &picks) override {
    while (!picks.isFull() && !queue.empty()) {
      size_t port = queue.front();
      picks.add(port, cursors[port]);
      cursors[port].advance();
      queue.erase(queue.begin());
      if (cursors[port].record())
        queue.insert(queue.begin() + placeOf(keyOf(port)), port);
    }
  }

  /// Among equal keys, Kettle's order is wherever a binary search first meets one.
  ptrdiff_t placeOf(Str key) const {
    ptrdiff_t low = 0, high = std::ssize(queue) - 1;
    while (low <= high) {
      ptrdiff_t middle = (low + high) / 2;
      int order = compareKeys(keyOf(queue[middle]), key);
      if (order == 0)
        return middle;
      order < 0 ? low = middle + 1 : high = middle - 1;
    }
    return low;
  }

  /// The inputs that have not ended, by their next key.
  std::vector<size_t> queue;
};

} // namespace

KTRC_OPERATOR(rows_interleave, InterleaveRows);

} // namespace ktrc
