// `rows.tick {interval: "5000"}` gives a row every so many milliseconds, until the run is stopped.
// Its columns are the row's time, and that of the row before.
#include "runtime/engine/operator.h"
#include "runtime/rows/setting_numbers.h"
#include "runtime/time/time_zone.h"

#include <thread>

namespace ktrc {
namespace {

class TickRows final : public Operator {
public:
  using Operator::Operator;

  void open() override { interval = parseWholeNumber(expanded("interval")).value_or(0); }

  bool produce(Work &work) override {
    if (!previous.isNull())
      std::this_thread::sleep_for(std::chrono::milliseconds(interval));
    Value *row = work.output().append();
    row[0] = Value::ofInteger(currentMillis());
    row[1] = std::exchange(previous, row[0]);
    return true;
  }

private:
  int64_t interval = 0;
  Value previous;
};

} // namespace

KTRC_OPERATOR(rows_tick, TickRows);

} // namespace ktrc
