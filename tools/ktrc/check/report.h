// The forms in which `ktrc check` shows its verdicts.
#pragma once

#include "tools/ktrc/check/verdict.h"

namespace ktrc::tool {

/// A topic, and how much it stops.
struct RankedBlocker {
  Cause cause;
  std::string topic;
  size_t jobs = 0;
  size_t files = 0;
  /// The files that nothing else blocks.
  size_t alone = 0;
};

struct Report {
  explicit Report(std::vector<Verdict> all);

  /// "12 of 14 files are ready (86%): 9 native, 3 late-bound".
  std::string summary() const;
  std::string text() const;
  std::string json() const;
  std::string html() const;

  std::vector<Verdict> verdicts;
  /// Those that stop the most jobs come first.
  std::vector<RankedBlocker> ranking;
  size_t native = 0;
  size_t lateBound = 0;
  size_t blocked = 0;
};

} // namespace ktrc::tool
