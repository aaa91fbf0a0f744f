// Growable storage for text or bounds that kernels overrun at both ends. Growing does not initialise it.
#pragma once

#include "runtime/base/value.h"

#include <cstring>
#include <memory>

namespace ktrc {

template <class T>
class PaddedBuffer {
public:
  T *data() const { return storage.get() + padding; }
  size_t size() const { return used; }
  void resize(size_t size) { used = size; }

  /// Where at least `count` more items may be written. Keep them with `resize`.
  T *reserve(size_t count) {
    if (used + count > capacity) [[unlikely]] {
      capacity = used + count + capacity / 2;
      std::unique_ptr<T[]> larger = allocate(capacity);
      std::memcpy(larger.get() + padding, data(), used * sizeof(T));
      storage = std::move(larger);
    }
    return data() + used;
  }

  void push(T item) {
    *reserve(1) = item;
    ++used;
  }

  void append(std::basic_string_view<T> items) {
    if (!items.empty())
      std::memcpy(reserve(items.size()), items.data(), items.size() * sizeof(T));
    used += items.size();
  }

  void assign(std::basic_string_view<T> items) {
    used = 0;
    append(items);
  }

  void dropFront(size_t count) { std::memmove(data(), data() + count, (used -= count) * sizeof(T)); }
  std::basic_string_view<T> view() const { return {data(), used}; }

private:
  static constexpr size_t padding = overread;

  static std::unique_ptr<T[]> allocate(size_t count) {
    auto fresh = std::make_unique_for_overwrite<T[]>(count + 2 * padding);
    std::memset(fresh.get(), 0, padding * sizeof(T));
    return fresh;
  }

  std::unique_ptr<T[]> storage = allocate(0);
  size_t used = 0;
  size_t capacity = 0;
};

using TextBuffer = PaddedBuffer<char>;

} // namespace ktrc
