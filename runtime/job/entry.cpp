#include "runtime/job/entry.h"

#include "runtime/io/path.h"
#include "runtime/time/time_zone.h"

#include <thread>

namespace ktrc {

std::string EntryRun::path(std::string_view key) const { return localPath(expanded(key)); }

void EntryRun::error(std::string_view text) {
  log(LogLevel::Error, text);
  ++result.errors;
}

bool EntryRun::attempt(FunctionRef<void()> code) {
  try {
    code();
    return true;
  } catch (const std::exception &failure) {
    error(failure.what());
    return false;
  }
}

void EntryRun::addResultFile(const std::string &path, std::string_view type) {
  result.files[path] = {
      .type = std::string(type), .parentOrigin = job.name, .origin = name, .timestamp = currentMillis()};
}

bool EntryRun::sleep(int64_t millis) const {
  using namespace std::chrono;
  constexpr milliseconds pollInterval(50);
  steady_clock::time_point start = steady_clock::now();
  while (!job.isStopped()) {
    milliseconds left = milliseconds(millis) - duration_cast<milliseconds>(steady_clock::now() - start);
    if (left.count() <= 0)
      return true;
    std::this_thread::sleep_for(std::min(left, pollInterval));
  }
  return false;
}

} // namespace ktrc
