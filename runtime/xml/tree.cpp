#include "runtime/xml/tree.h"

#include <algorithm>

namespace ktrc::xml {

void Node::append(Node &child) {
  child.parent = this;
  child.next = nullptr;
  if (firstChild) {
    child.previous = firstChild->previous;
    child.previous->next = &child;
  } else {
    firstChild = &child;
  }
  firstChild->previous = &child;
}

Node *Node::nextWithin(const Node *top) const {
  if (firstChild)
    return firstChild;
  for (const Node *node = this; node != top; node = node->parent)
    if (node->next)
      return node->next;
  return nullptr;
}

Str Node::resolve(Str prefix) const {
  for (const Node *node = this; node; node = node->parent) {
    if (node->kind == NodeKind::Element && node->value.data() && prefixOf(node->name) == prefix)
      return node->value;
    for (const Node *attribute = node->firstAttribute; attribute; attribute = attribute->next)
      if (declaredPrefix(attribute->name) == prefix)
        return attribute->value;
  }
  static constexpr char xmlNamespace[40 + overread] = "http://www.w3.org/XML/1998/namespace";
  return {xmlNamespace, prefix == "xml" ? strlen(xmlNamespace) : 0};
}

Str Node::namespaceUri() const {
  if (kind == NodeKind::Element)
    return value;
  return kind == NodeKind::Attribute && !prefixOf(name).empty() ? resolve(prefixOf(name)) : Str();
}

static bool isText(const Node &node) { return node.kind == NodeKind::Text || node.kind == NodeKind::CData; }

Str Node::stringValue(Arena &arena) const {
  if (kind != NodeKind::Element && kind != NodeKind::Document)
    return value;
  if (firstChild && !firstChild->next && isText(*firstChild))
    return firstChild->value;
  TextBuilder text = TextBuilder::start(arena, 32);
  for (const Node *node = firstChild; node; node = node->nextWithin(this))
    if (isText(*node))
      text.append(arena, node->value);
  return text.finish(arena);
}

Node &buildTree(Arena &arena, Parser &parser, bool keepsComments) {
  constexpr size_t deepest = 5000;
  uint32_t order = 0;
  auto make = [&](NodeKind kind, Str name, Str value) -> Node & {
    return arena.make<Node>(Node{kind, order++, arena.copy(name), arena.copy(value)});
  };
  Node &document = make(NodeKind::Document, {}, {}), *current = &document;
  for (Event event; (event = parser.next()) != Event::Done;) {
    if (event == Event::Start) {
      if (parser.depth() > deepest)
        parser.failHere("elements are nested more than 5,000 deep");
      Node &element = make(NodeKind::Element, parser.name, {}), **link = &element.firstAttribute;
      current->append(element);
      current = &element;
      for (const Attribute &attribute : parser.attributes) {
        *link = &make(NodeKind::Attribute, attribute.name, attribute.value);
        (*link)->parent = current;
        link = &(*link)->next;
      }
      element.value = {};
      element.value = element.resolve(prefixOf(element.name));
    } else if (event == Event::End) {
      current = current->parent;
    } else if (event == Event::Text || event == Event::CData) {
      current->append(make(event == Event::Text ? NodeKind::Text : NodeKind::CData, {}, parser.text));
    } else if (event == Event::Comment && keepsComments) {
      current->append(make(NodeKind::Comment, {}, parser.text));
    } else if (event == Event::Instruction) {
      current->append(make(NodeKind::Instruction, parser.name, parser.text));
    }
  }
  return document;
}

void renumber(Node &document) {
  uint32_t order = 0;
  for (Node *node = &document; node; node = node->nextWithin(&document)) {
    node->order = order++;
    for (Node *attribute = node->firstAttribute; attribute; attribute = attribute->next)
      attribute->order = order++;
  }
}

namespace {

class Serializer {
public:
  Serializer(Arena &arena, const Style &style) : out(arena, style), dialect(style.dialect) {}

  void write(const Node &node) {
    switch (node.kind) {
    case NodeKind::Element:
      return writeElement(node);
    case NodeKind::Text:
      return out.text(node.value);
    case NodeKind::Document:
      return writeChildren(node);
    case NodeKind::Attribute:
      out << node.name << "=\"" << node.value << "\"";
      return;
    case NodeKind::CData:
      out << "<![CDATA[" << node.value << "]]>";
      return;
    case NodeKind::Comment:
      out << "<!--" << node.value << "-->";
      return;
    case NodeKind::Instruction:
      out << "<?" << node.name << (node.value.empty() ? "" : " ") << node.value << "?>";
      return;
    }
  }

  Output out;

private:
  void writeChildren(const Node &node) {
    for (const Node *child = node.firstChild; child; child = child->next)
      write(*child);
  }

  /// Declares the namespace, unless the output has it in scope.
  void declare(Str prefix, Str uri) {
    auto found = std::find_if(scope.rbegin(), scope.rend(), [&](auto &each) { return each.name == prefix; });
    if (prefix == "xml" || uri == (found == scope.rend() ? Str() : found->value))
      return;
    scope.push_back({prefix, uri});
    out.attribute(prefix.empty() ? "xmlns" : "xmlns:" + std::string(prefix), uri);
  }

  void writeAttributes(const Node &element) {
    if (dialect == Dialect::Dom4j)
      declare(prefixOf(element.name), element.value);
    attributes.clear();
    for (const Node *attribute = element.firstAttribute; attribute; attribute = attribute->next)
      attributes.push_back(attribute);
    if (dialect == Dialect::Transformer)
      std::ranges::sort(attributes, {}, &Node::name);
    for (const Node *attribute : attributes)
      if (std::optional<Str> prefix = declaredPrefix(attribute->name))
        declare(*prefix, attribute->value);
    for (const Node *attribute : attributes) {
      if (declaredPrefix(attribute->name))
        continue;
      if (Str prefix = prefixOf(attribute->name); dialect == Dialect::Dom4j && !prefix.empty())
        declare(prefix, element.resolve(prefix));
      out.attribute(attribute->name, attribute->value);
    }
  }

  void writeElement(const Node &element) {
    size_t outerScope = scope.size();
    out << "<" << element.name;
    writeAttributes(element);
    out << (element.firstChild ? ">" : "/>");
    writeChildren(element);
    if (element.firstChild)
      out << "</" << element.name << ">";
    scope.resize(outerScope);
  }

  Dialect dialect;
  /// Prefixes and their namespaces.
  std::vector<Attribute> scope;
  std::vector<const Node *> attributes;
};

} // namespace

Str serialize(Arena &arena, const Node &node, const Style &style, Str prolog) {
  Serializer serializer(arena, style);
  serializer.out << prolog;
  serializer.write(node);
  return serializer.out.finish();
}

} // namespace ktrc::xml
