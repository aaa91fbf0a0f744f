// A few objects that are costly to make and never change, such as compiled patterns. Each thread keeps its
// own, so a script may say `new SimpleDateFormat(mask)` for each row and pay only for a look-up.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace ktrc::java {

template <class Entry>
class Recent {
public:
  /// The entry lasts until the next call.
  template <class Matches, class Make>
  Entry &find(Matches matches, Make make) {
    for (Entry &entry : entries)
      if (matches(entry))
        return entry;
    if (entries.size() < capacity)
      return entries.emplace_back(make());
    return entries[evictions++ % capacity] = make();
  }

private:
  static constexpr size_t capacity = 48;

  std::vector<Entry> entries;
  size_t evictions = 0;
};

} // namespace ktrc::java
