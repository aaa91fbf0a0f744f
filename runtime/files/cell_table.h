// The rows that one document in a field gives, as an Object in the batch's arena. Scalar code reads its texts
// with `table.rows` and `table.cell`.
#pragma once

#include "runtime/base/arena.h"

namespace ktrc {

struct CellTable {
  explicit CellTable(size_t width) : width(width) {}

  /// Room for one more row. Add to `rows` to keep it.
  Value *reserveRow(Arena &arena) {
    if (rows == capacity) {
      capacity = 2 * capacity + 1;
      Value *larger = arena.allocateArray<Value>(capacity * width);
      if (rows > 0)
        std::memcpy(larger, cells, rows * width * sizeof(Value));
      cells = larger;
    }
    return cells + rows * width;
  }

  Value *cells = nullptr;
  size_t width;
  size_t rows = 0;
  size_t capacity = 0;
};

} // namespace ktrc
