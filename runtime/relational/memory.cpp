#include "runtime/relational/memory.h"

#include "runtime/base/environment.h"
#include "runtime/base/value.h"

#include <algorithm>
#include <sys/mman.h>

namespace ktrc {

static std::atomic<size_t> heldByAll = 0;

size_t MemoryLease::allowance() const {
  size_t own = held, others = std::max(heldByAll.load(), own) - own;
  // The program and the morsels under way need some too.
  size_t forRows = environment.memoryLimit - std::min(environment.memoryLimit / 4, size_t{16} << 20);
  return (forRows - std::min(others, forRows)) / 2;
}

bool MemoryLease::tryGrow(size_t bytes) {
  if (held + bytes > allowance())
    return false;
  heldByAll += bytes;
  held += bytes;
  return true;
}

void MemoryLease::resize(size_t bytes) { heldByAll += bytes - held.exchange(bytes); }

static constexpr size_t smallestMapped = size_t{1} << 20;

static constexpr size_t hugePage = size_t{2} << 20;

/// The kernel aligns a mapping of whole huge pages.
static size_t mappedSize(size_t size) { return (size + overread + hugePage - 1) & ~(hugePage - 1); }

static char *allocate(size_t size) {
  if (size < smallestMapped)
    return static_cast<char *>(operator new(size + overread));
  void *data = mmap(nullptr, mappedSize(size), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED)
    throw std::bad_alloc();
  madvise(data, size & ~(hugePage - 1), MADV_HUGEPAGE);
  return static_cast<char *>(data);
}

MemoryBlock::MemoryBlock(size_t size) : bytes(allocate(size), {size}) {}

void MemoryBlock::Release::operator()(char *data) const {
  if (size < smallestMapped)
    operator delete(data);
  else
    munmap(data, mappedSize(size));
}

} // namespace ktrc
