#include "runtime/base/error.h"
#include "runtime/xml/xpath.h"

#include <algorithm>
#include <cmath>

namespace ktrc::xml {
namespace {

using Kind = Expression::Kind;

struct NodeList {
  void add(Arena &arena, Node *node) {
    if (size == capacity) {
      Node **larger = arena.allocateArray<Node *>(capacity = 2 * capacity + 2);
      std::copy_n(nodes, size, larger);
      nodes = larger;
    }
    nodes[size++] = node;
  }

  /// Puts the nodes in document order, each once.
  std::span<Node *> ordered() const {
    if (!std::ranges::is_sorted(nodes, nodes + size, {}, &Node::order))
      std::ranges::sort(nodes, nodes + size, {}, &Node::order);
    return {nodes, std::unique(nodes, nodes + size)};
  }

  Node **nodes = nullptr;
  size_t size = 0;
  size_t capacity = 0;
};

Node *rootOf(Node *node) {
  while (node->parent)
    node = node->parent;
  return node;
}

/// Visits what precedes a node, but for its ancestors, backwards.
template <class Visit>
void visitPreceding(Node *node, Visit visit) {
  for (Node *ancestor = node->parent; node->parent;) {
    if (Node *before = node->previousSibling()) {
      for (node = before; node->firstChild;)
        node = node->firstChild->previous;
    } else if ((node = node->parent) == ancestor) {
      ancestor = node->parent;
      continue;
    }
    if (!visit(node))
      return;
  }
}

/// Visits the nodes of an axis, the nearest first, until the visitor returns false.
template <class Visit>
void visitAxis(Axis axis, Node *from, Visit visit) {
  auto follow = [&](Node *node, auto advance) {
    while (node && visit(node))
      node = advance(node);
  };
  auto sibling = [](Node *node) { return node->next; };
  const bool isAttribute = from->kind == NodeKind::Attribute;
  switch (axis) {
  case Axis::Child:
    return follow(from->firstChild, sibling);
  case Axis::Attribute:
    return follow(from->firstAttribute, sibling);
  case Axis::FollowingSibling:
    return follow(isAttribute ? nullptr : from->next, sibling);
  case Axis::PrecedingSibling:
    return follow(isAttribute ? nullptr : from->previousSibling(),
                  [](Node *node) { return node->previousSibling(); });
  case Axis::Self:
  case Axis::Parent:
    return follow(axis == Axis::Self ? from : from->parent, [](Node *) -> Node * { return nullptr; });
  case Axis::Ancestor:
  case Axis::AncestorOrSelf:
    return follow(axis == Axis::Ancestor ? from->parent : from, [](Node *node) { return node->parent; });
  case Axis::Descendant:
  case Axis::DescendantOrSelf:
    return follow(axis == Axis::Descendant ? from->firstChild : from,
                  [&](Node *node) { return node->nextWithin(from); });
  case Axis::Following: {
    Node *last = isAttribute ? from->parent : from;
    while (!isAttribute && last->firstChild)
      last = last->firstChild->previous;
    return follow(last->nextWithin(nullptr), [](Node *node) { return node->nextWithin(nullptr); });
  }
  case Axis::Preceding:
    return visitPreceding(isAttribute ? from->parent : from, visit);
  }
}

class Evaluator {
public:
  explicit Evaluator(const XPathContext &context) : context(context), arena(context.arena) {}

  XPathValue value(const Expression &expression, const Focus &focus) {
    auto operand = [&](size_t index) { return value(expression.operands[index], focus); };
    auto number = [&](size_t index) { return operand(index).toNumber(arena); };
    switch (expression.kind) {
    case Kind::Or:
      return XPathValue::of(operand(0).toBoolean() || operand(1).toBoolean());
    case Kind::And:
      return XPathValue::of(operand(0).toBoolean() && operand(1).toBoolean());
    case Kind::Add:
      return XPathValue::of(number(0) + number(1));
    case Kind::Subtract:
      return XPathValue::of(number(0) - number(1));
    case Kind::Multiply:
      return XPathValue::of(number(0) * number(1));
    case Kind::Divide:
      return XPathValue::of(number(0) / number(1));
    case Kind::Modulo:
      return XPathValue::of(std::fmod(number(0), number(1)));
    case Kind::Negate:
      return XPathValue::of(-number(0));
    case Kind::Number:
      return XPathValue::of(expression.number);
    case Kind::Literal:
      return XPathValue::of(Str(expression.text));
    case Kind::Variable:
      return XPathValue::of(context.variables[static_cast<size_t>(expression.number)]);
    case Kind::Call:
      return call(expression, focus);
    case Kind::Union:
    case Kind::Filter:
      return {.nodes = combine(expression, focus)};
    case Kind::Path:
      return {.nodes = path(expression, focus)};
    default:
      return XPathValue::of(compare(expression.kind, operand(0), operand(1)));
    }
  }

private:
  std::span<Node *> nodes(const Expression &expression, const Focus &focus) {
    XPathValue result = value(expression, focus);
    if (result.kind != ValueKind::Nodes)
      fail("an XPath applies '/', '|' or a predicate to something other than nodes");
    return result.nodes;
  }

  XPathValue call(const Expression &expression, const Focus &focus) {
    size_t count = expression.operands.size();
    XPathValue *arguments = arena.allocateArray<XPathValue>(count);
    for (size_t i = 0; i < count; ++i)
      arguments[i] = value(expression.operands[i], focus);
    return expression.function->call(arena, focus, {arguments, count});
  }

  bool compare(Kind kind, XPathValue left, XPathValue right) {
    const bool hasBoolean = left.kind == ValueKind::Boolean || right.kind == ValueKind::Boolean;
    for (XPathValue *side : {&left, &right}) {
      if (side->kind != ValueKind::Nodes)
        continue;
      if (!hasBoolean)
        return std::ranges::any_of(std::span(side->nodes), [&](const Node *node) {
          *side = XPathValue::of(node->stringValue(arena));
          return compare(kind, left, right);
        });
      *side = XPathValue::of(side->toBoolean());
    }
    if (kind == Kind::Equal || kind == Kind::NotEqual) {
      bool isEqual = hasBoolean ? left.toBoolean() == right.toBoolean()
                     : left.kind == ValueKind::String && right.kind == ValueKind::String
                         ? left.text == right.text
                         : left.toNumber(arena) == right.toNumber(arena);
      return isEqual == (kind == Kind::Equal);
    }
    double a = left.toNumber(arena), b = right.toNumber(arena);
    return kind == Kind::Less          ? a < b
           : kind == Kind::LessOrEqual ? a <= b
           : kind == Kind::Greater     ? a > b
                                       : a >= b;
  }

  /// Keeps, of the nodes from `first` on, those that pass the predicates.
  void filter(NodeList &list, size_t first, std::span<const Expression> predicates) {
    for (const Expression &predicate : predicates) {
      size_t count = std::exchange(list.size, first) - first;
      for (size_t position = 1; position <= count; ++position) {
        Node *node = list.nodes[first + position - 1];
        XPathValue result = value(predicate, {node, position, count});
        if (result.kind == ValueKind::Number ? result.number == static_cast<double>(position)
                                             : result.toBoolean())
          list.nodes[list.size++] = node;
      }
    }
  }

  std::span<Node *> combine(const Expression &expression, const Focus &focus) {
    std::span<const Expression> operands = expression.operands;
    size_t sources = expression.kind == Kind::Union ? operands.size() : 1;
    NodeList list;
    for (const Expression &source : operands.first(sources))
      for (Node *node : nodes(source, focus))
        list.add(arena, node);
    filter(list, 0, operands.subspan(sources));
    return list.ordered();
  }

  bool passes(const PathStep &step, const Node &node) const {
    if (node.kind == NodeKind::Attribute && declaredPrefix(node.name))
      return false;
    switch (step.test) {
    case Test::Node:
      return true;
    case Test::Text:
      return node.kind == NodeKind::Text || node.kind == NodeKind::CData;
    case Test::Comment:
      return node.kind == NodeKind::Comment;
    case Test::Instruction:
      return node.kind == NodeKind::Instruction && (step.name.empty() || step.name == node.name);
    default:
      return node.kind == (step.axis == Axis::Attribute ? NodeKind::Attribute : NodeKind::Element) &&
             step.matchesName(node.name, context.seesDefaultNamespace,
                              [&](Str prefix) { return node.resolve(prefix); });
    }
  }

  std::span<Node *> path(const Expression &expression, const Focus &focus) {
    std::span<Node *> current =
        !expression.operands.empty()
            ? nodes(expression.operands[0], focus)
            : std::span(&arena.make<Node *>(expression.isAbsolute ? rootOf(focus.node) : focus.node), 1);
    for (const PathStep &step : expression.steps) {
      bool wantsOne = !step.predicates.empty() && step.predicates[0].kind == Kind::Number;
      double needed = wantsOne ? step.predicates[0].number : INFINITY;
      NodeList found;
      for (Node *from : current) {
        size_t first = found.size;
        visitAxis(step.axis, from, [&](Node *node) {
          if (passes(step, *node))
            found.add(arena, node);
          return static_cast<double>(found.size - first) < needed;
        });
        filter(found, first, step.predicates);
      }
      current = found.ordered();
    }
    return current;
  }

  const XPathContext &context;
  Arena &arena;
};

} // namespace

XPathValue evaluate(const Expression &expression, Node &node, const XPathContext &context) {
  return Evaluator(context).value(expression, {&node});
}

} // namespace ktrc::xml
