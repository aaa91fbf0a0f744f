#include "runtime/quickjs/allocator.h"

#include <quickjs.h>

#include <algorithm>
#include <cstdlib>

namespace ktrc::quickjs {

Allocator::~Allocator() {
  while (large.next != &large)
    std::free(std::exchange(large.next, large.next->next));
}

inline void *Allocator::allocate(size_t size) {
  size_t *header;
  if (size <= largestPooled) [[likely]] {
    size_t pool = (size + sizeof(size_t) + step - 1) / step;
    if (pools[pool])
      return std::exchange(pools[pool], pools[pool]->next);
    header = pooled.allocateArray<size_t>(pool * step / sizeof(size_t));
    size = pool * step - sizeof(size_t);
  } else {
    size += step;
    auto *block = static_cast<Large *>(std::malloc(sizeof(Large) + sizeof(size_t) + size));
    if (!block)
      return nullptr;
    *block = {&large, large.next};
    block->next->previous = large.next = block;
    header = reinterpret_cast<size_t *>(block + 1);
  }
  *header = size;
  return header + 1;
}

inline void Allocator::release(void *block) {
  if (size_t size = sizeOf(block); size <= largestPooled + sizeof(size_t)) [[likely]] {
    Free *&pool = pools[size / step + 1];
    pool = new (block) Free{pool};
    return;
  }
  Large *header = reinterpret_cast<Large *>(static_cast<size_t *>(block) - 1) - 1;
  header->previous->next = header->next;
  header->next->previous = header->previous;
  std::free(header);
}

// QuickJS looks for cycles whenever `malloc_size` has grown by half.
const JSMallocFunctions Allocator::functions = {
    .js_malloc =
        [](JSMallocState *state, size_t size) {
          void *block = static_cast<Allocator *>(state->opaque)->allocate(size);
          state->malloc_size += block ? sizeOf(block) : 0;
          return block;
        },
    .js_free =
        [](JSMallocState *state, void *block) {
          if (!block)
            return;
          state->malloc_size -= sizeOf(block);
          static_cast<Allocator *>(state->opaque)->release(block);
        },
    .js_realloc = [](JSMallocState *state, void *block, size_t size) -> void * {
      size_t room = block ? sizeOf(block) : 0;
      if (size <= room && size > room / 2)
        return block;
      void *moved = size ? functions.js_malloc(state, size) : nullptr;
      if (moved && block)
        std::memcpy(moved, block, std::min(size, room));
      if (moved || !size)
        functions.js_free(state, block);
      return moved;
    },
    .js_malloc_usable_size = [](const void *block) { return block ? sizeOf(block) : 0; },
};

} // namespace ktrc::quickjs
