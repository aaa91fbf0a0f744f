// Waits before each row, and sends it all the way on before the next wait begins.
#include "runtime/engine/operator.h"
#include "runtime/engine/sleep.h"
#include "runtime/rows/setting_numbers.h"

namespace ktrc {
namespace {

class DelayRows final : public Operator {
public:
  using Operator::Operator;

  void open() override {
    std::string amount = expanded("amount");
    std::optional<int64_t> count = parseWholeNumber(amount);
    if (!count && !amount.empty())
      step.log(LogLevel::Minimal,
               fmt::format("WARNING: the delay '{}' is no whole number, so there is none", amount));
    millis = count.value_or(0) * settings["unitMillis"].integer();
  }

  Order order() const override { return Order::Exclusive; }

  void consume(Work &work, size_t, const Batch &rows) override {
    for (size_t i = 0; i < rows.size; ++i) {
      work.context.origin = rows.origins[i];
      if (!sleepUnlessStopped(*step.scope, millis))
        throw Error("stopped", Severity::Fatal);
      carry(work.output().append(rows.origins[i]), 0, rows.row(i), 0);
      if (millis > 0)
        work.morsel.flush();
    }
  }

private:
  int64_t millis = 0;
};

} // namespace

KTRC_OPERATOR(rows_delay, DelayRows);

} // namespace ktrc
