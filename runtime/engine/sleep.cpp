#include "runtime/engine/sleep.h"

#include <thread>

namespace ktrc {

bool sleepUnlessStopped(const Scope &scope, int64_t millis) {
  using namespace std::chrono;
  constexpr milliseconds pollInterval(50);
  steady_clock::time_point start = steady_clock::now();
  while (!scope.isStopped()) {
    milliseconds left = milliseconds(millis) - duration_cast<milliseconds>(steady_clock::now() - start);
    if (left.count() <= 0)
      return true;
    std::this_thread::sleep_for(std::min(left, pollInterval));
  }
  return false;
}

} // namespace ktrc
