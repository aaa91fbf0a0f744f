// Reads text as Java sees it, one UTF-16 unit at a time.
#pragma once

#include "runtime/text/wtf8.h"

namespace ktrc {

class UnitReader {
public:
  explicit UnitReader(Str text) : text(text) {}

  bool atEnd() const { return at == text.size() && pendingLow == 0; }

  char16_t next() {
    if (pendingLow)
      return std::exchange(pendingLow, 0);
    char32_t c = nextCodePoint(text, at);
    if (c <= 0xFFFF)
      return static_cast<char16_t>(c);
    pendingLow = lowSurrogateOf(c);
    return highSurrogateOf(c);
  }

  int countRemaining() {
    int count = 0;
    for (; !atEnd(); next())
      ++count;
    return count;
  }

private:
  Str text;
  size_t at = 0;
  char16_t pendingLow = 0;
};

/// The difference of the first units whose keys differ, or else of the lengths.
template <class Key>
int compareUnits(Str a, Str b, Key key) {
  UnitReader left(a), right(b);
  while (!left.atEnd() && !right.atEnd())
    if (int difference = static_cast<int>(key(left.next())) - static_cast<int>(key(right.next())))
      return difference;
  return left.countRemaining() - right.countRemaining();
}

} // namespace ktrc
