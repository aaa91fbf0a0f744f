// Answers paths of names, indexes and wildcards while the document is scanned, with no tree. The paths are
// merged into a trie, and values that match no branch are only checked.
#pragma once

#include "runtime/json/path.h"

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
    /// Has room to be overread.
    std::string name;
    /// Negative for a name.
    int64_t index = -1;
    /// The paths that end here.
    std::vector<uint32_t> fields;
    std::vector<Branch> children;
    /// The one child stands for all members and items.
    bool takesAll = false;
  };

  template <class Take>
  class Walk;

  Branch root;
  bool nullForMissingLeaf = false;
};

} // namespace ktrc::json
