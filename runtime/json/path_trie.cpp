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
      if (step.names.size() == 1 && child.name.size() + 2 <= sizeof child.spelling &&
          child.name.find_first_of("\"\\") == Str::npos)
        child.spellingSize = ('"' + child.name + '"').copy(child.spelling, sizeof child.spelling);
      branch = same != branch->children.end() ? &*same : &branch->children.emplace_back(std::move(child));
    }
    branch->fields.push_back(field);
  }
  return trie;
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
    const Branch *const children = branch.children.data();
    const size_t count = branch.children.size();
    // Members mostly come in the order of the fields, so the one after the last match is tried first.
    size_t expected = 0;
    std::bitset<mostChildren> seen;
    const char *stop = scanner.readList(start, '}', [&](const char *p) __attribute__((always_inline)) {
      size_t found = expected;
      if (children[found].isSpeltAt(p)) {
        p = scanner.skipColon(p + children[found].spellingSize);
      } else {
        Str key;
        p = scanner.skipColon(scanner.readKey(p, key));
        for (found = 0; found < count && (children[found].name != key || children[found].index >= 0);)
          ++found;
        if (found == count)
          return scanner.skipValue(p);
      }
      hasRepeat |= seen[found];
      seen[found] = true;
      expected = found + 1 == count ? 0 : found + 1;
      return value(children[found], p);
    });
    for (size_t i = 0; takesMissing && i < count; ++i)
      if (!seen[i] && children[i].index < 0)
        for (uint32_t field : children[i].fields)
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
