// Answers paths of names, indexes and wildcards while the document is scanned, with no tree. The paths are
// merged into a trie, and values that match no branch are only checked.
#pragma once

#include "runtime/json/path.h"

#include <bit>

namespace ktrc::json {

class PathTrie {
public:
  /// Nothing if the paths need a tree.
  static std::optional<PathTrie> plan(const std::vector<Path> &paths, bool nullForMissingLeaf);

  /// These return false, with the results spoilt, if an object repeats a name that a path uses.
  bool select(Scanner &scanner, std::vector<Column> &columns) const;
  /// For paths without wildcards: sets the cells of those that find something other than null.
  bool selectRow(Scanner &scanner, Value *cells) const;

  bool hasWildcard = false;

private:
  struct Branch {
    bool isSpeltAt(const char *p) const {
      auto equal = [&](size_t at) -> uint32_t {
        return _mm_movemask_epi8(_mm_cmpeq_epi8(load16(p + at), load16(spelling + at)));
      };
      return spellingSize - 1 < static_cast<size_t>(std::countr_one(equal(0) | equal(16) << 16));
    }

    std::string name;
    /// Negative for a name.
    int64_t index = -1;
    /// The paths that end here.
    std::vector<uint32_t> fields;
    std::vector<Branch> children;
    /// The one child stands for all members and items.
    bool takesAll = false;
    /// The name in quotes, if it is short and needs no escape.
    char spelling[32] = {};
    size_t spellingSize = 0;
  };

  template <class Take>
  class Walk;

  Branch root;
  bool nullForMissingLeaf = false;
};

} // namespace ktrc::json
