#include "runtime/engine/held_rows.h"

#include "runtime/base/environment.h"
#include "runtime/engine/operator.h"

#include <algorithm>
#include <mutex>

namespace ktrc {
namespace {

std::mutex mutex;
std::map<const Scope *, HeldRows *> byRun;

class ShelfOperator : public Operator {
public:
  using Operator::Operator;

  void open() override {
    std::lock_guard lock(mutex);
    shelf = &byRun.at(step.scope)->shelves[settings["shelf"].integer()];
  }

protected:
  HeldRows::Shelf *shelf = nullptr;
};

class HoldRows final : public ShelfOperator {
public:
  using ShelfOperator::ShelfOperator;

  void consume(Work &, size_t, const Batch &rows) override {
    const std::vector<Type> &types = node.inputs[0].types;
    for (size_t row = 0; row < rows.size; ++row)
      for (size_t column = 0; column < types.size(); ++column)
        shelf->cells.push_back(shelf->bytes.copy(rows.row(row)[column], types[column]));
    shelf->rowCount += rows.size;
  }
};

class ReleaseRows final : public ShelfOperator {
public:
  using ShelfOperator::ShelfOperator;

  bool produce(Work &work) override {
    Batch &rows = work.output();
    for (; next < shelf->rowCount && rows.size < environment.batchRows; ++next)
      std::copy_n(shelf->cells.data() + next * rows.width, rows.width, rows.append());
    return rows.size > 0;
  }

private:
  size_t next = 0;
};

} // namespace

HeldRows::HeldRows(const Scope &scope) : scope(scope) {
  std::lock_guard lock(mutex);
  byRun[&scope] = this;
}

HeldRows::~HeldRows() {
  std::lock_guard lock(mutex);
  byRun.erase(&scope);
}

KTRC_OPERATOR(rows_hold, HoldRows);
KTRC_OPERATOR(rows_release, ReleaseRows);

} // namespace ktrc
