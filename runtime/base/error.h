// The one exception that built-ins, operators and job entries throw.
#pragma once

#include "runtime/base/value.h"

#include <fmt/core.h>

#include <exception>
#include <string>

namespace ktrc {

enum class Severity : uint8_t {
  /// Goes to the step's error hop or a script's `catch`. Otherwise it fails the run.
  Catchable,
  /// Fails the run; outputs are discarded.
  Fatal,
  /// A deliberate stop that counts as an error. What was written is published.
  StopWithError,
  /// A deliberate stop that is no error. What was written is published.
  Stop,
  /// Sources stop, and rows under way are finished.
  SafeStop,
};

class Error final : public std::exception {
public:
  explicit Error(std::string message, Severity severity = Severity::Catchable)
      : message(std::move(message)), severity(severity) {}

  const char *what() const noexcept override { return message.c_str(); }

  std::string message;
  Severity severity;
  /// The field at fault, for an error hop.
  std::string field;
  /// The Java class or script error type that a script sees.
  std::string kind;
};

[[noreturn]] void failWith(fmt::string_view format, fmt::format_args arguments);

/// Throws a catchable Error.
template <class... Arguments>
[[noreturn, gnu::cold]] void fail(fmt::format_string<Arguments...> format, Arguments &&...arguments) {
  failWith(format, fmt::make_format_args(arguments...));
}

/// Throws a catchable Error that ends with the text of `errno`.
[[noreturn]] void failWithErrno(std::string_view action, std::string_view path);

} // namespace ktrc
