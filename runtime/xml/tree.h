// A whole XML document in an arena.
#pragma once

#include "runtime/xml/escape.h"
#include "runtime/xml/parser.h"

namespace ktrc::xml {

enum class NodeKind : uint8_t { Document, Element, Attribute, Text, CData, Comment, Instruction };

struct Node {
  void append(Node &child);
  /// What follows in document order, within the subtree of `top`. Attributes are left out.
  Node *nextWithin(const Node *top) const;
  Node *previousSibling() const { return parent && parent->firstChild != this ? previous : nullptr; }
  /// The namespace that the prefix stands for here, or nothing.
  Str resolve(Str prefix) const;
  Str namespaceUri() const;
  /// XPath's string value.
  Str stringValue(Arena &arena) const;

  NodeKind kind;
  /// Rises in document order.
  uint32_t order = 0;
  Str name;
  /// An element keeps its namespace here.
  Str value;
  Node *parent = nullptr;
  Node *firstChild = nullptr;
  /// The list includes namespace declarations.
  Node *firstAttribute = nullptr;
  Node *next = nullptr;
  /// The first child's is the last child.
  Node *previous = nullptr;
};

/// Reads all that the parser has to give.
Node &buildTree(Arena &arena, Parser &parser, bool keepsComments = true);
/// Restores the nodes' `order` after a change.
void renumber(Node &document);

/// Writes a node and all below it. An element takes along the outer declarations that it needs.
Str serialize(Arena &arena, const Node &node, const Style &style, Str prolog = {});

} // namespace ktrc::xml
