// Pan's and Kitchen's command line, and ktrc's own options, which start with two dashes.
#pragma once

#include "runtime/engine/scope.h"

#include <span>

namespace ktrc {

class CommandLine {
public:
  /// Takes the words after the program's name. Throws for a malformed option.
  CommandLine(std::span<const char *const> words, bool isJob);

  /// The last value of an option, or null. Kettle's are named without their prefix, ktrc's with it.
  const std::string *find(std::string_view option) const;
  std::vector<std::string> all(std::string_view option) const;
  bool isOn(std::string_view option) const;

  /// In order, repeats included.
  std::vector<Assignment> parameters;
  std::vector<std::string> arguments;

private:
  std::vector<Assignment> options;
};

/// The options, one to a line, for --help.
std::string describeOptions();

} // namespace ktrc
