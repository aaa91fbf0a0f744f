// The line that shows a terminal how far a long transformation has come.
#pragma once

#include "runtime/engine/step_run.h"
#include "runtime/io/read_position.h"

#include <chrono>
#include <span>

namespace ktrc {

class Progress {
public:
  /// Has no effect unless the standard error is a terminal.
  static void enable();

  Progress() = default;
  Progress(const Progress &) = delete;
  ~Progress();

  /// Redraws the line, a few times a second at most.
  void update(const Scope &scope, std::span<const StepRun> steps);

private:
  using Clock = std::chrono::steady_clock;

  std::string timeLeft(Clock::time_point now);

  Clock::time_point start = Clock::now();
  Clock::time_point drawn = start;
  /// Where the present file was first seen, and when.
  ReadPosition firstPosition;
  Clock::time_point firstSeen;
};

} // namespace ktrc
