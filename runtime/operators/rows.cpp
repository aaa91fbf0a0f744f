// The operators that only make or move rows.
#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"
#include "runtime/engine/operator.h"

#include <algorithm>
#include <charconv>

namespace ktrc {
namespace {

/// Gives `count` rows, each holding its index.
class GenerateRows final : public Operator {
public:
  using Operator::Operator;

  void open() override {
    std::string text = expanded("count");
    std::string_view digits = trimAscii(text);
    auto [end, problem] = std::from_chars(digits.begin(), digits.end(), count);
    if (problem != std::errc() || end != digits.end() || count < 0)
      fail("the number of rows, '{}', is not a whole number of zero or more", text);
  }

  bool produce(Work &work) override {
    int64_t end = next + std::min(count - next, static_cast<int64_t>(environment.batchRows));
    Batch &rows = work.output();
    rows.reserve(end - next);
    for (; next < end; ++next)
      *rows.append() = Value::ofInteger(next);
    return rows.size > 0;
  }

private:
  int64_t count = 0;
  int64_t next = 0;
};

/// Passes its rows to every output, and adds their number to the `counts`: pairs of a step and a counter.
class ForwardRows final : public Operator {
public:
  using Operator::Operator;

  Order order() const override { return Order::Parallel; }

  void consume(Work &work, size_t, const Batch &rows) override {
    for (const Attr &count : settings["counts"].items())
      work.morsel.counters[count.items()[0].integer()].values[count.items()[1].integer()] += rows.size;
    for (size_t port = 0; port < node.outputs.size(); ++port)
      work.output(port).share(rows);
  }
};

} // namespace

KTRC_OPERATOR(rows_none, Operator);
KTRC_OPERATOR(rows_generate, GenerateRows);
KTRC_OPERATOR(rows_forward, ForwardRows);

} // namespace ktrc
