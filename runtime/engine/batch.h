// The rows on one stream, for one morsel: cells in row order, and for each row its origin.
#pragma once

#include "runtime/base/value.h"

#include <span>

namespace ktrc {

/// Generated code reads and appends through these members directly.
struct Batch {
  Value *cells = nullptr;
  /// For each row, the position in the morsel of the source row that it descends from. Never decreasing.
  uint32_t *origins = nullptr;
  uint32_t size = 0;
  uint32_t capacity = 0;
  uint32_t width = 0;

  Batch() = default;
  Batch(const Batch &) = delete;
  Batch &operator=(const Batch &) = delete;
  ~Batch();

  Value *row(size_t index) const { return cells + index * width; }

  /// Adds a row, all of whose cells the caller must set.
  Value *append(uint32_t origin) {
    if (size == capacity) [[unlikely]]
      reserve(size_t{size} + 1);
    origins[size] = origin;
    return row(size++);
  }
  /// Adds a source row, which is its own origin.
  Value *append() { return append(size); }

  void reserve(size_t rows);
  /// Shows the rows of another batch of the morsel, without copying them. Nothing may be appended after.
  void share(const Batch &other);
  void clear();

private:
  void *storage = nullptr;
  uint32_t storedRows = 0;
};

} // namespace ktrc
