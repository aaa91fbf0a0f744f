#include "runtime/base/arena.h"

#include <algorithm>

namespace ktrc {

struct Arena::Block {
  Block *previous;
  size_t size;
};

struct Arena::Cleanup {
  Cleanup *previous;
  void *object;
  void (*destroy)(void *);
};

static constexpr size_t smallestBlock = size_t{8} << 10;
static constexpr size_t largestBlock = size_t{1} << 20;

Arena::~Arena() {
  reset();
  while (spare)
    operator delete(std::exchange(spare, spare->previous));
}

void Arena::addBlock(size_t size) noexcept {
  Block *block = nullptr;
  if (spare && spare->size > size) {
    block = std::exchange(spare, spare->previous);
  } else {
    size_t blockSize = std::max(size + 1, std::clamp(usedBytes * 2, smallestBlock, largestBlock));
    block = new (operator new(sizeof(Block) + blockSize + overread)) Block{nullptr, blockSize};
  }
  block->previous = std::exchange(used, block);
  usedBytes += block->size;
  next = reinterpret_cast<char *>(block + 1);
  end = next + block->size;
}

void Arena::onReset(void *object, void (*destroy)(void *)) {
  cleanups = new (allocateArray<Cleanup>(1)) Cleanup{cleanups, object, destroy};
}

bool Arena::owns(const void *address) const {
  for (const Block *block = used; block; block = block->previous)
    if (reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(block + 1) < block->size)
      return true;
  return false;
}

void Arena::reset() {
  for (; cleanups; cleanups = cleanups->previous)
    cleanups->destroy(cleanups->object);
  // The next batch is likely to resemble this one, so keep the largest block only, or one that fits it all.
  while (spare)
    operator delete(std::exchange(spare, spare->previous));
  if (used && !used->previous && used->size <= 4 * largestBlock) {
    spare = std::exchange(used, nullptr);
  } else if (used) {
    while (used)
      operator delete(std::exchange(used, used->previous));
    size_t size = std::min(usedBytes, 4 * largestBlock);
    spare = new (operator new(sizeof(Block) + size + overread)) Block{nullptr, size};
  }
  next = end = nullptr;
  usedBytes = 0;
}

} // namespace ktrc
