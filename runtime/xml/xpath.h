// XPath 1.0, with the few functions that Kettle's Jaxen adds.
#pragma once

#include "runtime/xml/tree.h"

namespace ktrc::xml {

struct Expression;

enum class Axis : uint8_t {
  Child,
  Attribute,
  Self,
  Descendant,
  DescendantOrSelf,
  Following,
  FollowingSibling,
  // The reverse axes come last.
  Parent,
  Ancestor,
  AncestorOrSelf,
  Preceding,
  PrecedingSibling,
};

enum class Test : uint8_t { Name, AnyName, AnyLocalName, Node, Text, Comment, Instruction };

struct PathStep {
  /// Whether an element or attribute passes a test of names. `resolve` gives the namespace of a prefix there.
  /// Without `seesDefault`, a plain name misses the elements of a default namespace.
  template <class Resolve>
  bool matchesName(Str found, bool seesDefault, Resolve resolve) const {
    if (test == Test::AnyName)
      return true;
    if (found == name)
      return seesDefault || !prefix.empty() || axis == Axis::Attribute || resolve(Str()).empty();
    if (prefix.empty() || (test == Test::Name && localPart(found) != localPart(name)))
      return false;
    Str foundPrefix = prefixOf(found), uri = resolve(prefix);
    return foundPrefix == prefix ||
           (!uri.empty() && (axis != Axis::Attribute || !foundPrefix.empty()) && uri == resolve(foundPrefix));
  }

  Axis axis = Axis::Child;
  Test test = Test::Node;
  /// With its prefix.
  std::string name;
  std::string prefix;
  std::vector<Expression> predicates;
};

enum class ValueKind : uint8_t { Nodes, Boolean, Number, String };

struct XPathValue {
  bool toBoolean() const;
  double toNumber(Arena &arena) const;
  Str toString(Arena &arena) const;

  static XPathValue of(bool flag) { return {ValueKind::Boolean, {}, static_cast<double>(flag)}; }
  static XPathValue of(double number) { return {ValueKind::Number, {}, number}; }
  static XPathValue of(Str text) { return {ValueKind::String, {}, 0, text}; }

  ValueKind kind = ValueKind::Nodes;
  /// In document order.
  std::span<Node *> nodes;
  double number = 0;
  Str text;
};

/// Where an expression is evaluated.
struct Focus {
  Node *node;
  size_t position = 1;
  size_t size = 1;
};

struct XPathFunction {
  Str name;
  uint8_t fewestArguments;
  uint8_t mostArguments;
  ValueKind result;
  /// One that may be called with no argument is then given the context node.
  XPathValue (*call)(Arena &arena, const Focus &focus, std::span<const XPathValue> arguments);
};

const XPathFunction *findXPathFunction(Str name);

struct Expression {
  enum class Kind : uint8_t {
    // The operators, from the loosest to the tightest.
    Or,
    And,
    Equal,
    NotEqual,
    LessOrEqual,
    Less,
    GreaterOrEqual,
    Greater,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Negate,
    Union,
    Number,
    Literal,
    /// `$0`, `$1` and so on.
    Variable,
    Call,
    /// The first operand, with the others as its predicates.
    Filter,
    /// The steps, from the operand if there is one.
    Path,
  };

  Kind kind = Kind::Path;
  std::vector<Expression> operands;
  std::vector<PathStep> steps;
  bool isAbsolute = false;
  double number = 0;
  std::string text;
  const XPathFunction *function = nullptr;
};

/// Throws an error that shows the place of bad syntax. Variables below `variableCount` may be used.
Expression parseXPath(Str text, size_t variableCount = 0);

struct XPathContext {
  /// Holds the result, and what leads to it.
  Arena &arena;
  bool seesDefaultNamespace = false;
  std::span<const Str> variables;
};

XPathValue evaluate(const Expression &expression, Node &node, const XPathContext &context);

} // namespace ktrc::xml
