// The log, in Pan's and Kitchen's format.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace ktrc {

enum class LogLevel : uint8_t { Nothing, Error, Minimal, Basic, Detailed, Debug, Rowlevel };

/// Takes Kettle's exact spelling, such as "Basic".
std::optional<LogLevel> logLevelNamed(std::string_view name);

/// The version of Kettle whose results and log lines are reproduced.
constexpr std::string_view kettleVersion = "9.1.0.0-324";

/// A further place for a log's lines. Calls come one at a time.
class LogSink {
public:
  virtual ~LogSink() = default;
  virtual void take(std::string_view lines) = 0;

  std::shared_ptr<LogSink> next;
};

/// Where a job or transformation logs, and how much. Safe to use from any thread.
class Log {
public:
  bool shows(LogLevel wanted) const { return wanted <= level; }
  /// Writes `TIME - SUBJECT - TEXT` for each line of the text, if the level is shown. An empty subject is
  /// left out.
  void write(LogLevel wanted, std::string_view subject, std::string_view text) const;

  /// Copies the lines of this log, and of later copies of it, to the sink.
  void addSink(std::shared_ptr<LogSink> sink);
  /// The same for a file, by its local path. Throws if it cannot be opened.
  void addFile(const std::string &path, bool append);

  LogLevel level = LogLevel::Basic;
  bool toConsole = true;

private:
  std::shared_ptr<LogSink> sinks;
};

} // namespace ktrc
