// The ports of a StreamSets stage's operator, on which the front end and the runtime agree.
#pragma once

#include <cstddef>

namespace ktrc::streamsets {

// Inputs.
constexpr size_t recordPort = 0, batchEndPort = 1;
// Outputs. The origin's last one marks the ends of batches.
constexpr size_t errorPort = 0, eventPort = 1, firstLanePort = 2;

} // namespace ktrc::streamsets
