// A table from text to text, for the lists and mappings in a step's settings.
#pragma once

#include "runtime/base/arena.h"
#include "runtime/text/compare.h"

#include <unordered_map>

namespace ktrc {

/// Keys and values are borrowed, and may be read past their ends, as values allow.
class Dictionary {
public:
  /// Replaces any earlier value.
  void put(Str key, Str value) { entries.insert_or_assign(key, value); }

  std::optional<Str> find(Str key) const noexcept {
    auto found = entries.find(key);
    return found == entries.end() ? std::nullopt : std::optional(found->second);
  }

private:
  struct Hash {
    size_t operator()(Str text) const noexcept { return hashText(text); }
  };

  std::unordered_map<Str, Str, Hash> entries;
};

} // namespace ktrc
