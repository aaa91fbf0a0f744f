#include "runtime/engine/merge_inputs.h"

#include <algorithm>

namespace ktrc {

const Batch &mergeInputs(Morsel &morsel, const InputPlan &input) {
  Batch *filled = &morsel.batch(input.streams.front());
  size_t total = 0;
  for (uint32_t stream : input.streams) {
    Batch &batch = morsel.batch(stream);
    if (morsel.failure)
      batch.size = static_cast<uint32_t>(
          std::upper_bound(batch.origins, batch.origins + batch.size, morsel.failure->origin) -
          batch.origins);
    total += batch.size;
    if (batch.size > 0)
      filled = &batch;
  }
  if (total == filled->size)
    return *filled;

  Batch &merged = morsel.batch(input.merged);
  merged.reserve(total);
  std::vector<uint32_t> positions(input.streams.size());
  while (merged.size < total) {
    size_t earliest = 0;
    uint64_t earliestOrigin = UINT64_MAX;
    for (size_t i = 0; i < positions.size(); ++i) {
      const Batch &batch = morsel.batch(input.streams[i]);
      uint64_t origin = positions[i] < batch.size ? batch.origins[positions[i]] : UINT64_MAX;
      earliest = origin < earliestOrigin ? i : earliest;
      earliestOrigin = std::min(origin, earliestOrigin);
    }
    const Value *row = morsel.batch(input.streams[earliest]).row(positions[earliest]++);
    std::copy_n(row, merged.width, merged.append(static_cast<uint32_t>(earliestOrigin)));
  }
  return merged;
}

} // namespace ktrc
