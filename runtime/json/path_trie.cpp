#include "runtime/json/path_trie.h"

#include <algorithm>
#include <bitset>

namespace ktrc::json {

static constexpr size_t mostChildren = 256;

std::optional<PathTrie> PathTrie::plan(const std::vector<Path> &paths, bool nullForMissingLeaf) {
  PathTrie trie;
  trie.nullForMissingLeaf = nullForMissingLeaf;
  for (uint32_t field = 0; field < paths.size(); ++field) {
    Branch *branch = &trie.root;
    for (const PathStep &step : paths[field]) {
      const bool takesAll = step.kind == PathStep::Kind::Wildcard;
      Branch child = {step.names.empty() ? "" : step.names[0], step.indexes.empty() ? -1 : step.indexes[0]};
      if (step.isDeep || step.names.size() + step.indexes.size() != !takesAll ||
          (!step.indexes.empty() && child.index < 0) || branch->children.size() == mostChildren ||
          (!branch->children.empty() && branch->takesAll != takesAll))
        return std::nullopt;
      trie.hasWildcard |= branch->takesAll = takesAll;
      auto same = std::ranges::find_if(branch->children, [&](const Branch &other) {
        return other.name == child.name && other.index == child.index;
      });
      child.name.reserve(child.name.size() + overread);
      branch = same != branch->children.end() ? &*same : &branch->children.emplace_back(std::move(child));
    }
    branch->fields.push_back(field);
  }
  return trie;
}

[[gnu::always_inline]] static inline bool isSameName(Str a, Str b) {
  if (a.size() != b.size())
    return false;
  uint32_t equal = _mm_movemask_epi8(_mm_cmpeq_epi8(load16(a.data()), load16(b.data())));
  return a.size() <= static_cast<size_t>(std::countr_one(equal)) || (equal == 0xFFFF && a == b);
}

template <class Take>
class PathTrie::Walk {
public:
  Walk(Scanner &scanner, Take take, bool takesMissing)
      : scanner(scanner), take(take), takesMissing(takesMissing) {}

  bool run(const Branch &root) {
    scanner.readDocument([&](const char *start) { return value(root, start); });
    return !hasRepeat;
  }

private:
  [[gnu::always_inline]] const char *value(const Branch &branch, const char *start) {
    const char *stop = branch.children.empty() ? scanner.skipValue(start)
                       : *start == '{'         ? object(branch, start)
                                               : other(branch, start);
    for (uint32_t field : branch.fields)
      take(field, Str(start, stop));
    return stop;
  }

  const char *object(const Branch &branch, const char *start) {
    if (branch.takesAll) [[unlikely]]
      return other(branch, start);
    const Branch *const first = branch.children.data(), *const last = first + branch.children.size();
    // Members mostly come in the order of the fields, so the search starts after the last match.
    const Branch *expected = first;
    std::bitset<mostChildren> seen;
    const char *stop = scanner.readObject(start, [&](Str key, const char *p) {
      const Branch *child = expected;
      while (!isSameName(child->name, key) || child->index >= 0)
        if ((child = child + 1 == last ? first : child + 1) == expected)
          return scanner.skipValue(p);
      hasRepeat |= seen[child - first];
      seen[child - first] = true;
      expected = child + 1 == last ? first : child + 1;
      return value(*child, p);
    });
    for (const Branch *child = first; takesMissing && child != last; ++child)
      if (!seen[child - first] && child->index < 0)
        for (uint32_t field : child->fields)
          take(field, Str());
    return stop;
  }

  const char *other(const Branch &branch, const char *start) {
    if (*start == '{')
      return scanner.readObject(start, [&](Str, const char *p) { return value(branch.children[0], p); });
    if (*start != '[')
      return scanner.skipValue(start);
    int64_t index = 0;
    return scanner.readList(start, ']', [&](const char *p) {
      auto child = branch.takesAll ? branch.children.begin()
                                   : std::ranges::find(branch.children, index++, &Branch::index);
      return child == branch.children.end() ? scanner.skipValue(p) : value(*child, p);
    });
  }

  Scanner &scanner;
  Take take;
  bool takesMissing;
  bool hasRepeat = false;
};

bool PathTrie::select(Scanner &scanner, std::vector<Column> &columns) const {
  for (Column &column : columns)
    column.clear();
  auto take = [&](uint32_t field, Str token) { columns[field].push_back(token); };
  return Walk<decltype(take)>(scanner, take, nullForMissingLeaf).run(root);
}

bool PathTrie::selectRow(Scanner &scanner, Value *cells) const {
  auto take = [cells](uint32_t field, Str token) { cells[field] = cellOf(token); };
  return Walk<decltype(take)>(scanner, take, false).run(root);
}

} // namespace ktrc::json
