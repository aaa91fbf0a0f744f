// One engine's memory. It takes no lock, and gives everything back at once when the engine ends.
#pragma once

#include "runtime/base/arena.h"

#include <array>

struct JSMallocFunctions;

namespace ktrc::quickjs {

class Allocator {
public:
  Allocator() = default;
  Allocator(const Allocator &) = delete;
  ~Allocator();

  /// Their `opaque` must point to an Allocator.
  static const JSMallocFunctions functions;

private:
  /// Precedes a block that is too large for the pools.
  struct Large {
    Large *previous;
    Large *next;
  };
  struct Free {
    Free *next;
  };
  static constexpr size_t step = 16, largestPooled = 1024;

  /// Each block follows a word that holds its usable size.
  static size_t sizeOf(const void *block) { return static_cast<const size_t *>(block)[-1]; }
  void *allocate(size_t size);
  void release(void *block);

  Arena pooled;
  std::array<Free *, largestPooled / step + 2> pools = {};
  Large large = {&large, &large};
};

} // namespace ktrc::quickjs
