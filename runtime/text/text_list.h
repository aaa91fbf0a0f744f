// The pieces of a split text, as an Object that lives in the batch's arena.
// Scalar code reads it with `pieces.count` and `pieces.at`.
#pragma once

#include "runtime/base/arena.h"

#include <span>

namespace ktrc {

class TextList {
public:
  void add(Arena &arena, Str text) {
    if (count == capacity) {
      capacity = capacity ? 2 * capacity : 8;
      Str *larger = arena.allocateArray<Str>(capacity);
      for (size_t i = 0; i < count; ++i)
        larger[i] = storage[i];
      storage = larger;
    }
    storage[count++] = text;
  }

  void dropTrailingEmpty() {
    while (count > 0 && storage[count - 1].empty())
      --count;
  }

  std::span<Str> items() const { return {storage, count}; }

private:
  Str *storage = nullptr;
  size_t count = 0;
  size_t capacity = 0;
};

} // namespace ktrc
