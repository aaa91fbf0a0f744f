// The log, in Pan's and Kitchen's format.
#pragma once

#include <cstdint>
#include <string_view>

namespace ktrc {

enum class LogLevel : uint8_t { Nothing, Error, Minimal, Basic, Detailed, Debug, Rowlevel };

/// Where a job or transformation logs, and how much. Safe to use from any thread.
class Log {
public:
  bool shows(LogLevel wanted) const { return wanted <= level; }
  /// Writes `TIME - SUBJECT - TEXT` for each line of the text, if the level is shown.
  void write(LogLevel wanted, std::string_view subject, std::string_view text) const;

  LogLevel level = LogLevel::Basic;
};

} // namespace ktrc
