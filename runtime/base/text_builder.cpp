#include "runtime/base/text_builder.h"

#include "runtime/base/error.h"

#include <algorithm>

namespace ktrc {

TextBuilder TextBuilder::grown(Arena &arena, TextBuilder old, size_t count) {
  constexpr size_t limit = INT32_MAX;
  if (count > limit - old.size)
    fail("a text value would be longer than 2 GiB");
  // The arena's last allocation grows in place, which keeps output lines end to end.
  arena.shrink(old.data, old.capacity, 0);
  TextBuilder larger = start(arena, std::min(limit, std::max(old.size + count, size_t{old.capacity} * 2)));
  if (larger.data == old.data)
    larger.size = old.size;
  else
    larger.append(arena, old.view());
  return larger;
}

} // namespace ktrc
