#include "runtime/engine/progress.h"

#include "runtime/base/status_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include <unistd.h>

namespace ktrc {

using Seconds = std::chrono::duration<double>;

static bool isEnabled = false;
static constexpr Seconds betweenDrawings{0.25};

void Progress::enable() {
  const char *terminal = getenv("TERM");
  isEnabled = isatty(STDERR_FILENO) && terminal && std::string_view(terminal) != "dumb";
}

Progress::~Progress() {
  if (drawn != start)
    showStatus({});
}

std::string Progress::timeLeft(Clock::time_point now) {
  ReadPosition position = latestReadPosition();
  if (position.size != firstPosition.size || position.offset < firstPosition.offset) {
    firstPosition = position;
    firstSeen = now;
  }
  if (position.offset == firstPosition.offset || position.offset > position.size)
    return {};
  double share = static_cast<double>(position.size - position.offset) /
                 static_cast<double>(position.offset - firstPosition.offset);
  auto seconds = static_cast<int64_t>(Seconds(now - firstSeen).count() * share) + 1;
  return fmt::format(", {}:{:02} left in this file", seconds / 60, seconds % 60);
}

void Progress::update(const Scope &scope, std::span<const StepRun> steps) {
  if (!isEnabled || !scope.log.shows(LogLevel::Minimal))
    return;
  Clock::time_point now = Clock::now();
  if (now - drawn < betweenDrawings)
    return;
  drawn = now;
  int64_t rows = 0;
  for (const StepRun &step : steps)
    rows = std::max({rows, step.counters[Counter::Read], step.counters[Counter::Written]});
  auto rate = static_cast<int64_t>(static_cast<double>(rows) / Seconds(now - start).count());
  showStatus(fmt::format("{} rows, {} rows/s{}", rows, rate, timeLeft(now)));
}

} // namespace ktrc
