#include "runtime/engine/batch.h"

#include <algorithm>
#include <new>

namespace ktrc {

Batch::~Batch() { operator delete(storage); }

void Batch::reserve(size_t rows) {
  if (rows <= capacity)
    return;
  rows = std::max({rows, size_t{capacity} * 2, size_t{16}});
  void *larger = operator new(rows *(width * sizeof(Value) + sizeof(uint32_t)) + overread);
  auto *newCells = static_cast<Value *>(larger);
  auto *newOrigins = reinterpret_cast<uint32_t *>(newCells + rows * width);
  std::copy_n(cells, size_t{size} * width, newCells);
  std::copy_n(origins, size, newOrigins);
  operator delete(storage);
  storage = cells = newCells;
  origins = newOrigins;
  capacity = storedRows = static_cast<uint32_t>(rows);
}

void Batch::share(const Batch &other) {
  cells = other.cells;
  origins = other.origins;
  capacity = size = other.size;
}

void Batch::clear() {
  cells = static_cast<Value *>(storage);
  origins = reinterpret_cast<uint32_t *>(row(storedRows));
  capacity = storedRows;
  size = 0;
}

} // namespace ktrc
