// Runs another program to its end.
#pragma once

#include "runtime/base/function_ref.h"
#include "runtime/base/variables.h"

#include <vector>

namespace ktrc {

struct Command {
  /// The program and its arguments, which no shell reads. A program without a slash is looked for on PATH.
  std::vector<std::string> words;
  /// Added to the operating system's environment.
  Variables variables;
  /// Empty for the working folder.
  std::string folder;
};

/// Hands over the program's output line by line, and gives its exit status: for a signal, 128 plus its
/// number. Once `isStopped` turns true, the program and all that it started are ended. Throws if it cannot
/// start.
int runCommand(const Command &command, FunctionRef<void(bool isStderr, std::string_view line)> takeLine,
               FunctionRef<bool()> isStopped);

} // namespace ktrc
