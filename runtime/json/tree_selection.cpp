// Evaluates paths on a tree of the document, whose nodes lie in one array in document order.
#include "runtime/json/path.h"
#include "runtime/regex/regex.h"

#include <algorithm>
#include <charconv>
#include <compare>
#include <span>

namespace ktrc::json {
namespace {

struct Node {
  bool isObject() const { return token[0] == '{'; }
  bool isArray() const { return token[0] == '['; }

  template <class Visit>
  void forEachChild(Visit visit) const {
    for (const Node *child = this + 1; child != this + size; child += child->size)
      visit(*child);
  }

  int64_t childCount() const {
    int64_t count = 0;
    forEachChild([&](const Node &) { ++count; });
    return count;
  }

  /// The last of a repeated name counts.
  const Node *member(Str name) const {
    const Node *found = nullptr;
    forEachChild([&](const Node &child) { found = child.key == name ? &child : found; });
    return found;
  }

  Str token;
  Str key;
  /// The nodes of its subtree, with itself.
  size_t size = 1;
};

const char *addNode(Scanner &scanner, std::vector<Node> &nodes, Str key, const char *start) {
  size_t index = nodes.size();
  nodes.emplace_back();
  const char *stop =
      *start == '{' ? scanner.readObject(
                          start, [&](Str name, const char *p) { return addNode(scanner, nodes, name, p); })
      : *start == '['
          ? scanner.readList(start, ']', [&](const char *p) { return addNode(scanner, nodes, {}, p); })
          : scanner.skipValue(start);
  nodes[index] = {{start, stop}, key, nodes.size() - index};
  return stop;
}

using Steps = std::span<const PathStep>;
using Found = std::vector<const Node *>;

class Evaluator {
public:
  Evaluator(Arena &arena, const Node &root, bool nullForMissingLeaf)
      : arena(arena), root(root), nullForMissingLeaf(nullForMissingLeaf) {}

  void select(Steps steps, const Node &node, Found &found) {
    if (steps.empty())
      found.push_back(&node);
    else if (steps[0].isDeep)
      scan(steps, node, found);
    else
      apply(steps, node, found);
  }

private:
  static constexpr Node missing = {};

  /// As in Kettle, a deep index or wildcard that more steps follow takes all of an array's items.
  void scan(Steps steps, const Node &top, Found &found) {
    const PathStep::Kind kind = steps[0].kind;
    const bool takesItems = kind != PathStep::Kind::Names && kind != PathStep::Kind::Filter;
    for (const Node &node : std::span(&top, top.size)) {
      if (node.isObject() || (node.isArray() && takesItems && steps.size() == 1))
        apply(steps, node, found);
      else if (node.isArray() && takesItems)
        node.forEachChild([&](const Node &item) { select(steps.subspan(1), item, found); });
    }
  }

  void apply(Steps steps, const Node &node, Found &found) {
    const PathStep &step = steps[0];
    auto goOn = [&](const Node &next) { select(steps.subspan(1), next, found); };
    auto goOnIfMet = [&](const Node &next) {
      if (holds(*step.condition, next))
        goOn(next);
    };
    if (step.kind == PathStep::Kind::Wildcard) {
      node.forEachChild(goOn);
    } else if (step.kind == PathStep::Kind::Filter) {
      node.isObject() ? goOnIfMet(node) : node.forEachChild(goOnIfMet);
    } else if (step.kind != PathStep::Kind::Names) {
      if (node.isArray())
        forEachIndexed(step, node, goOn);
    } else if (node.isObject() && steps.size() == 1 && step.names.size() > 1) {
      found.push_back(&merged(step.names, node));
    } else if (node.isObject()) {
      for (const std::string &name : step.names) {
        if (const Node *member = node.member(name))
          goOn(*member);
        else if (steps.size() == 1 && nullForMissingLeaf)
          found.push_back(&missing);
      }
    }
  }

  template <class Visit>
  static void forEachIndexed(const PathStep &step, const Node &array, Visit visit) {
    const int64_t count = array.childCount();
    auto placeOf = [&](int64_t index) { return index < 0 ? index + count : index; };
    auto visitRange = [&](int64_t first, int64_t limit) {
      int64_t place = 0;
      array.forEachChild([&](const Node &item) {
        if (place >= first && place < limit)
          visit(item);
        ++place;
      });
    };
    if (step.kind == PathStep::Kind::Slice)
      return visitRange(placeOf(step.indexes[0]), placeOf(step.indexes[1]));
    for (int64_t index : step.indexes)
      visitRange(placeOf(index), placeOf(index) + 1);
  }

  /// Several names at the end of a path give an object of just those members.
  const Node &merged(const std::vector<std::string> &names, const Node &object) {
    TextBuilder text = TextBuilder::start(arena, 64);
    text.append(arena, '{');
    for (const std::string &name : names) {
      const Node *member = object.member(name);
      if (!member && !nullForMissingLeaf)
        continue;
      text.append(arena, text.size > 1 ? "," : "");
      appendQuoted(arena, text, arena.copy(name));
      text.append(arena, ':');
      text.append(arena, member ? member->token : "null");
    }
    text.append(arena, '}');
    return arena.make<Node>(Node{text.view()});
  }

  Found find(const Operand &operand, const Node &item) {
    Found found;
    if (operand.kind != Operand::Kind::Literal)
      select(operand.path, operand.kind == Operand::Kind::FromItem ? item : root, found);
    return found;
  }

  /// An operand's one token, or with `asList` the items of the array that it is.
  std::vector<Str> tokensOf(const Operand &operand, const Node &item, bool asList) {
    std::vector<Str> tokens(operand.tokens.begin(), operand.tokens.end());
    for (const Node *node : find(operand, item)) {
      if (node != &missing && asList && node->isArray())
        node->forEachChild([&](const Node &child) { tokens.push_back(child.token); });
      else
        tokens.push_back(node == &missing ? "null" : node->token);
    }
    return tokens;
  }

  std::optional<double> numberOf(Str token) {
    Str text = token[0] == '"' ? decodeString(arena, token) : token;
    double value = 0;
    auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
    return stop == text.end() && error == std::errc() ? std::optional(value) : std::nullopt;
  }

  std::partial_ordering compare(Str a, Str b) {
    if (a[0] == '"' && b[0] == '"')
      return decodeString(arena, a) <=> decodeString(arena, b);
    if (std::optional<double> x = numberOf(a), y = numberOf(b); x && y)
      return *x <=> *y;
    return a == b ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
  }

  bool holds(const Condition &condition, const Node &item) {
    using enum Condition::Kind;
    auto partHolds = [&](const Condition &part) { return holds(part, item); };
    switch (condition.kind) {
    case Not:
      return !partHolds(condition.parts[0]);
    case And:
      return std::ranges::all_of(condition.parts, partHolds);
    case Or:
      return std::ranges::any_of(condition.parts, partHolds);
    case Exists:
      return std::ranges::any_of(find(condition.left, item),
                                 [](const Node *node) { return node != &missing; });
    default:
      return relationHolds(condition, item);
    }
  }

  bool relationHolds(const Condition &condition, const Node &item) {
    using enum Condition::Kind;
    const Condition::Kind kind = condition.kind;
    std::vector<Str> left = tokensOf(condition.left, item, false);
    std::vector<Str> right = tokensOf(condition.right, item, kind == In || kind == NotIn);
    if (left.empty() || (right.empty() && kind != Matches))
      return kind == NotEqual || kind == NotIn;
    auto isAmong = [&](Str token, const std::vector<Str> &list) {
      return std::ranges::any_of(list, [&](Str other) { return compare(token, other) == 0; });
    };
    const bool isText = left[0][0] == '"';
    auto size = [&] {
      return isText ? utf16Length(decodeString(arena, left[0])) : tokensOf(condition.left, item, true).size();
    };
    switch (kind) {
    case Matches:
      return left[0] != "null" && condition.pattern->matchWhole(tokenText(arena, left[0]));
    case In:
    case NotIn:
      return isAmong(left[0], right) == (kind == In);
    case Contains:
      return isText && left.size() == 1
                 ? decodeString(arena, left[0]).find(tokenText(arena, right[0])) != Str::npos
                 : isAmong(right[0], tokensOf(condition.left, item, true));
    case HasSize:
      return numberOf(right[0]) == static_cast<double>(size());
    case IsEmpty:
      return (size() == 0) == (right[0] == "true");
    default:
      std::partial_ordering order = compare(left[0], right[0]);
      return kind == Equal         ? order == 0
             : kind == NotEqual    ? order != 0
             : kind == Less        ? order < 0
             : kind == LessOrEqual ? order <= 0
             : kind == Greater     ? order > 0
                                   : order >= 0;
    }
  }

  Arena &arena;
  const Node &root;
  bool nullForMissingLeaf;
};

} // namespace

void selectFromTree(Scanner &scanner, Arena &arena, const std::vector<Path> &paths, bool nullForMissingLeaf,
                    std::vector<Column> &columns) {
  std::vector<Node> nodes;
  nodes.reserve(32);
  scanner.readDocument([&](const char *start) { return addNode(scanner, nodes, {}, start); });
  Found found;
  for (size_t i = 0; i < paths.size(); ++i) {
    found.clear();
    Evaluator(arena, nodes[0], nullForMissingLeaf).select(paths[i], nodes[0], found);
    columns[i].clear();
    for (const Node *node : found)
      columns[i].push_back(node->token);
  }
}

} // namespace ktrc::json
