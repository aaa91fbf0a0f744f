#include "runtime/base/log.h"

#include "runtime/base/error.h"
#include "runtime/base/status_line.h"
#include "runtime/time/local_time.h"

#include <algorithm>
#include <cerrno>
#include <mutex>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

namespace ktrc {
namespace {

/// A log that cannot be written does not fail the run.
void writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR)
      return;
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

class FileSink final : public LogSink {
public:
  FileSink(const std::string &path, bool append)
      : descriptor(
            open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_APPEND | (append ? 0 : O_TRUNC), 0666)) {
    if (descriptor < 0)
      failWithErrno("open the log file", path);
  }
  ~FileSink() override { close(descriptor); }

  void take(std::string_view lines) override { writeAll(descriptor, lines); }

private:
  int descriptor;
};

std::mutex logMutex;
bool showsStatus = false;

/// Call it with the mutex held.
void replaceStatus(std::string_view text) {
  if (std::exchange(showsStatus, !text.empty()) || showsStatus)
    writeAll(STDERR_FILENO, fmt::format("\r\033[K{}", text));
}

/// Call it with the mutex held.
const std::string &currentStamp() {
  static int64_t second = -1;
  static std::string stamp;
  if (int64_t now = currentMillis(); now / 1000 != second) {
    second = now / 1000;
    stamp = formatLocalTime(now, "%Y/%m/%d %H:%M:%S - ");
  }
  return stamp;
}

} // namespace

std::optional<LogLevel> logLevelNamed(std::string_view name) {
  constexpr std::string_view names[] = {"Nothing",  "Error", "Minimal", "Basic",
                                        "Detailed", "Debug", "Rowlevel"};
  const auto *found = std::ranges::find(names, name);
  return found == std::end(names) ? std::nullopt : std::optional(static_cast<LogLevel>(found - names));
}

void Log::write(LogLevel wanted, std::string_view subject, std::string_view text) const {
  if (!shows(wanted) || wanted == LogLevel::Nothing)
    return;
  while (text.ends_with('\n'))
    text.remove_suffix(1);

  std::lock_guard lock(logMutex);
  const std::string &stamp = currentStamp();
  std::string lines;
  for (size_t start = 0, end; start <= text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    lines.append(stamp).append(subject).append(subject.empty() ? "" : " - ");
    if (wanted == LogLevel::Error && start == 0)
      lines.append("ERROR (version ").append(kettleVersion).append(") : ");
    lines.append(text.substr(start, end - start)).append("\n");
  }
  replaceStatus({});
  if (toConsole)
    writeAll(wanted == LogLevel::Error ? STDERR_FILENO : STDOUT_FILENO, lines);
  for (LogSink *sink = sinks.get(); sink; sink = sink->next.get())
    sink->take(lines);
}

void showStatus(std::string_view text) {
  std::lock_guard lock(logMutex);
  replaceStatus(text);
}

void Log::addSink(std::shared_ptr<LogSink> sink) {
  sink->next = std::move(sinks);
  sinks = std::move(sink);
}

void Log::addFile(const std::string &path, bool append) { addSink(std::make_shared<FileSink>(path, append)); }

} // namespace ktrc
