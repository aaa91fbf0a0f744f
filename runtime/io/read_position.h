// How far the process has come in the file that it read last, for estimates of the time left.
#pragma once

#include <cstdint>

namespace ktrc {

struct ReadPosition {
  int64_t offset = 0;
  /// Zero if that file is closed, or is a pipe.
  int64_t size = 0;
};

ReadPosition latestReadPosition();

} // namespace ktrc
