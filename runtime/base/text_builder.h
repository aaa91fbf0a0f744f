// Text under construction in an arena. It is small enough to live in registers, and is an IR type:
// a built-in takes a builder and returns the longer one, which replaces it.
#pragma once

#include "runtime/base/arena.h"

/// Marks a slow path that inlined code hands a builder to. The usual convention would pass it through memory,
/// and so keep it there on the fast path too.
#define KTRC_IN_REGISTERS __attribute__((swiftcall))

namespace ktrc {

struct TextBuilder {
  char *data;
  // Both fit in 32 bits, but two such fields would be packed into one register, and unpacked at each use.
  size_t size;
  size_t capacity;

  static TextBuilder start(Arena &arena, size_t capacity) { return {arena.allocate(capacity), 0, capacity}; }

  /// Where at least `count` bytes may be written. Add to `size` those that are kept.
  char *reserve(Arena &arena, size_t count) {
    if (size + count > capacity) [[unlikely]]
      *this = grown(arena, *this, count);
    return data + size;
  }

  void append(Arena &arena, std::string_view text) {
    char *target = reserve(arena, text.size());
    if (!text.empty())
      std::memcpy(target, text.data(), text.size());
    size += text.size();
  }

  void append(Arena &arena, char byte) {
    *reserve(arena, 1) = byte;
    ++size;
  }

  Str view() const { return {data, size}; }

  Str finish(Arena &arena) const {
    arena.shrink(data, capacity, size);
    return view();
  }

private:
  /// Throws past Java's limit on the length of a string.
  KTRC_IN_REGISTERS static TextBuilder grown(Arena &arena, TextBuilder old, size_t count);
};

} // namespace ktrc
