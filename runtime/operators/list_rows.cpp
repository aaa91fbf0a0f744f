// `rows.list {rows: [["a", ""], ...]}` gives rows of text that are written out in its settings. Empty is
// null.
#include "runtime/base/environment.h"
#include "runtime/engine/operator.h"

#include <algorithm>

namespace ktrc {
namespace {

class ListRows final : public Operator {
public:
  using Operator::Operator;

  bool produce(Work &work) override {
    std::span<const Attr> rows = settings["rows"].items().subspan(produced);
    rows = rows.first(std::min(rows.size(), environment.batchRows));
    work.scratch<size_t>() = produced;
    produced += rows.size();
    for (const Attr &row : rows) {
      Value *cell = work.output().append();
      for (const Attr &item : row.items())
        *cell++ = item.text().empty() ? Value() : Value::ofText(work.context.arena.copy(item.text()));
    }
    return !rows.empty();
  }

  std::string locate(Work &work, uint32_t origin) const override {
    return fmt::format("{}, row {}", step.name, work.scratch<size_t>() + origin + 1);
  }

private:
  size_t produced = 0;
};

} // namespace

KTRC_OPERATOR(rows_list, ListRows);

} // namespace ktrc
