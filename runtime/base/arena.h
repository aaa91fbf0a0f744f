// A bump allocator whose memory is given back all at once, and reused by the next batch.
#pragma once

#include "runtime/base/value.h"

#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

namespace ktrc {

class Arena {
public:
  Arena() = default;
  Arena(const Arena &) = delete;
  Arena &operator=(const Arena &) = delete;
  ~Arena();

  /// Unaligned bytes. `overread` more may be read after them, or written until the next allocation.
  char *allocate(size_t size) {
    if (size >= static_cast<size_t>(end - next)) [[unlikely]]
      addBlock(size);
    return std::exchange(next, next + size);
  }

  void *allocateAligned(size_t size, size_t alignment) {
    char *raw = allocate(size + alignment - 1);
    return raw + (-reinterpret_cast<uintptr_t>(raw) & (alignment - 1));
  }

  /// Uninitialised room for `count` trivial objects.
  template <class T>
  T *allocateArray(size_t count) {
    return static_cast<T *>(allocateAligned(count * sizeof(T), alignof(T)));
  }

  /// Gives back the unused tail of an allocation, if nothing was allocated since.
  void shrink(char *data, size_t allocated, size_t used) {
    if (data + allocated == next)
      next = data + used;
  }

  Str copy(std::string_view text) {
    char *data = allocate(text.size());
    if (!text.empty())
      std::memcpy(data, text.data(), text.size());
    return {data, text.size()};
  }

  /// The value, with any bytes that it views copied here.
  Value copy(Value value, Type type) {
    return holdsBytes(type) && !value.isNull() ? Value::ofText(copy(value.text())) : value;
  }

  /// An object that is destroyed when the arena is reset.
  template <class T, class... Arguments>
  T &make(Arguments &&...arguments) {
    T *object = new (allocateAligned(sizeof(T), alignof(T))) T(std::forward<Arguments>(arguments)...);
    if constexpr (!std::is_trivially_destructible_v<T>)
      onReset(object, [](void *dying) { static_cast<T *>(dying)->~T(); });
    return *object;
  }

  /// Ends every allocation, and keeps the blocks for reuse.
  void reset();
  bool owns(const void *address) const;
  /// The bytes of the blocks in use.
  size_t footprint() const { return usedBytes; }

private:
  struct Block;
  struct Cleanup;

  void addBlock(size_t size) noexcept;
  void onReset(void *object, void (*destroy)(void *));

  char *next = nullptr;
  char *end = nullptr;
  Block *used = nullptr;
  Block *spare = nullptr;
  Cleanup *cleanups = nullptr;
  size_t usedBytes = 0;
};

} // namespace ktrc
