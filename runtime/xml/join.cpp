// The operator `xml.join`: appends fragments to a document, and gives it as one row.
//
// The first row of port 0 holds the document. Each row of port 1 holds a fragment and, in a complex join, the
// text that stands for `?` in the path of the node that takes it.
#include "runtime/files/document_reader.h"
#include "runtime/xml/xpath.h"

#include <unordered_map>

namespace ktrc::xml {
namespace {

std::string replaced(std::string text, Str from, Str to) {
  for (size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

void removeEmptyElements(Node &parent) {
  for (Node *child = std::exchange(parent.firstChild, nullptr), *next; child; child = next) {
    next = child->next;
    removeEmptyElements(*child);
    if (child->kind != NodeKind::Element || child->firstChild || child->firstAttribute)
      parent.append(*child);
  }
}

/// Whether the step is `name[@attribute='?']`.
bool isKeyed(const PathStep &step) {
  if (step.predicates.size() != 1 || step.predicates[0].kind != Expression::Kind::Equal)
    return false;
  const std::vector<Expression> &sides = step.predicates[0].operands;
  return sides[1].kind == Expression::Kind::Variable && !sides[0].isAbsolute && sides[0].operands.empty() &&
         sides[0].steps.size() == 1 && sides[0].steps[0].axis == Axis::Attribute &&
         sides[0].steps[0].test == Test::Name && sides[0].steps[0].predicates.empty();
}

/// The steps of a path such as `/a/b[@id='?']/c` or `//b[@id='?']`, up to the one with the key.
std::span<const PathStep> stepsToKey(const Expression &path) {
  for (size_t i = 0; path.operands.empty() && i < path.steps.size(); ++i) {
    const PathStep &step = path.steps[i];
    if (step.test != Test::Name || (step.axis != Axis::Child && (step.axis != Axis::Descendant || i > 0)))
      break;
    if (!step.predicates.empty())
      return {path.steps.data(), isKeyed(step) ? i + 1 : 0};
  }
  return {};
}

bool leadTo(std::span<const PathStep> steps, const Node *node) {
  for (size_t i = steps.size(); i-- > 0; node = node->parent)
    if (node->kind != NodeKind::Element || node->name != steps[i].name)
      return false;
  return steps[0].axis == Axis::Descendant || node->kind == NodeKind::Document;
}

class XmlJoin final : public Operator {
public:
  using Operator::Operator;

  void open() override {
    const std::string &encoding = settings["encoding"].text();
    style.encoding = Encoding::named(encoding.empty() ? "UTF-8" : encoding);
    prolog = settings["declaration"].flag() ? transformerDeclaration(encoding) : "";
    pathText = settings["path"].text();
    if (isComplex)
      pathText = replaced(replaced(pathText, "'?'", "$0 "), "\"?\"", "$0 ");
    if (isComplex && pathText.find('?') != Str::npos)
      return;
    path = parseXPath(pathText, isComplex);
    toKey = stepsToKey(*path);
    afterKey.steps.assign(path->steps.begin() + std::ssize(toKey), path->steps.end());
  }

  void consume(Work &work, size_t port, const Batch &rows) override {
    for (size_t i = 0; i < rows.size && (port == 1 || !document); ++i) {
      work.context.origin = rows.origins[i];
      const Value *row = rows.row(i);
      if (row[0].isNull() || (port == 1 && isComplex && row[1].isNull()))
        fail("the {} field is null", !row[0].isNull() ? "comparison" : port ? "source XML" : "target XML");
      parser.open(row[0].text());
      Node *parsed = &buildTree(arena, parser);
      if (port == 0) {
        document = parsed;
        targetRow = keepRow(arena, row, node.inputs[0].types);
        continue;
      }
      for (parsed = parsed->firstChild; parsed->kind != NodeKind::Element;)
        parsed = parsed->next;
      fragments.push_back({parsed, isComplex ? arena.copy(row[1].text()) : Str()});
    }
  }

  bool produce(Work &work) override {
    if (!document)
      return false;
    Node *target = isComplex ? nullptr : &findTarget({});
    indexKeys(*document);
    for (const Fragment &fragment : fragments) {
      (target ? *target : findTarget(fragment.key)).append(*fragment.element);
      indexKeys(*fragment.element);
    }
    if (settings["omitEmpty"].flag())
      removeEmptyElements(*document);
    Value *out = work.output().append();
    out[0] = Value::ofText(serialize(work.context.arena, *std::exchange(document, nullptr), style, prolog));
    carry(out, 0, targetRow, 0);
    return true;
  }

private:
  struct Fragment {
    Node *element;
    Str key;
  };

  void indexKeys(Node &top) {
    for (Node *each = &top; each && !toKey.empty(); each = each->nextWithin(&top))
      for (const Node *attribute = each->firstAttribute; attribute; attribute = attribute->next)
        if (attribute->name == toKey.back().predicates[0].operands[0].steps[0].name && leadTo(toKey, each))
          if (auto [entry, isNew] = byKey.emplace(attribute->value, each); !isNew)
            entry->second = nullptr;
  }

  /// A key that one element has is looked up, which spares a search of the document for each fragment.
  Node &findTarget(Str key) {
    scratch.reset();
    // Kettle parses without namespaces here, so plain names match in any default namespace.
    const XPathContext context = {scratch, true, {&key, 1}};
    std::span<Node *> found;
    if (auto entry = byKey.find(key); entry != byKey.end() && entry->second)
      found = evaluate(afterKey, *entry->second, context).nodes;
    if (found.size() != 1) {
      renumber(*document);
      found = (path ? evaluate(*path, *document, context)
                    : evaluate(parseXPath(replaced(pathText, "?", key), 1), *document, context))
                  .nodes;
    }
    if (found.empty() || found[0]->kind != NodeKind::Element)
      fail("the XPath '{}' finds no element of the target document",
           isComplex ? replaced(settings["path"].text(), "?", key) : pathText);
    return *found[0];
  }

  const bool isComplex = settings["complex"].flag();
  Style style = {Dialect::Transformer};
  std::string prolog;
  std::string pathText;
  /// Unset if a `?` outside quotes makes the path depend on the row.
  std::optional<Expression> path;

  std::span<const PathStep> toKey;
  Expression afterKey;
  /// Null for a key that several elements have.
  std::unordered_map<Str, Node *> byKey;

  Parser parser;
  Arena arena;
  Arena scratch;
  Node *document = nullptr;
  const Value *targetRow = nullptr;
  std::vector<Fragment> fragments;
};

} // namespace

KTRC_OPERATOR(xml_join, XmlJoin);

} // namespace ktrc::xml
