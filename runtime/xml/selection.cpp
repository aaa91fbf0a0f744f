// Reads the paths of a selection, and answers any of them from the document's tree.
#include "runtime/xml/selection.h"

#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/number/java_number.h"

#include <algorithm>
#include <charconv>

namespace ktrc::xml {

/// A token `@_name-` becomes the variable that holds the field of that name, so its value stays text.
static std::string replaceTokens(std::string path, std::span<const Attr> fields) {
  for (size_t start = 0, stop; (start = path.find("@_", start)) != path.npos; ++start) {
    if ((stop = path.find('-', start)) == path.npos)
      break;
    std::string name = path.substr(start + 2, stop - start - 2);
    auto found = std::ranges::find_if(
        fields, [&](const Attr &field) { return equalsIgnoringAsciiCase(field["name"].text(), name); });
    path.replace(start, stop + 1 - start,
                 found == fields.end() ? name : fmt::format("${} ", found - fields.begin()));
  }
  return path;
}

Selection::Selection(const Attr &settings, const Variables &variables)
    : seesDefaultNamespace(settings["namespaces"].flag()), keepsComments(settings["comments"].flag()),
      missingIsNull(environment.properties.isOn("KETTLE_XML_MISSING_TAG_YIELDS_NULL_VALUE")) {
  std::string loopPath = variables.expand(settings["loop"].text());
  if (loopPath.empty())
    fail("the loop XPath is empty");
  loop = parseXPath(loopPath.starts_with('/') ? loopPath : "/" + loopPath);
  std::span<const Attr> declared = settings["fields"].items();
  for (const Attr &field : declared) {
    std::string path = variables.expand(field["path"].text());
    if (size_t last = path.rfind('/') + 1; field["attribute"].flag() && path[last] != '@')
      path.insert(last, "@");
    std::string replaced = settings["tokens"].flag() ? replaceTokens(path, declared) : path;
    fields.push_back({parseXPath(replaced, replaced == path ? 0 : declared.size()), field["markup"].flag(),
                      replaced != path, field["trimLeft"].flag(), field["trimRight"].flag(),
                      field["integer"].flag()});
  }
}

namespace {

class TreeSelector final : public Selector {
public:
  explicit TreeSelector(const Selection &selection)
      : selection(selection), memos(selection.fields.size()), tokens(selection.fields.size()),
        hasTokens(std::ranges::any_of(selection.fields, &Selection::Field::hasTokens)) {}

  void start() override {
    tree.reset();
    for (Memo &memo : memos)
      memo.anchor = nullptr;
    Node &document = buildTree(tree, parser, selection.keepsComments);
    XPathValue found = evaluate(selection.loop, document, {tree, selection.seesDefaultNamespace});
    if (found.kind != ValueKind::Nodes)
      fail("the loop XPath gives a value rather than nodes");
    pending = found.nodes;
  }

  bool next(Arena &arena, Value *cells) override {
    if (pending.empty())
      return false;
    Node &node = *std::exchange(pending, pending.subspan(1)).front();
    scratch.reset();
    std::ranges::fill(tokens, "null");
    for (size_t i = 0; i < memos.size(); ++i) {
      const Selection::Field &field = selection.fields[i];
      const Node *anchor = anchorOf(field, node);
      if (!anchor)
        memos[i] = {nullptr, read(field, node)};
      else if (anchor != memos[i].anchor)
        memos[i] = {anchor, tree.copy(read(field, node), Type::String)};
      cells[i] = arena.copy(memos[i].value, Type::String);
      if (hasTokens && !cells[i].isNull())
        tokens[i] = asToken(field, cells[i].text());
    }
    return true;
  }

private:
  /// A path that starts from an ancestor gives all the rows below it one value, which is found once.
  struct Memo {
    const Node *anchor = nullptr;
    Value value;
  };

  static const Node *anchorOf(const Selection::Field &field, const Node &node) {
    const Expression &path = field.path;
    if (field.hasTokens || path.kind != Expression::Kind::Path || !path.operands.empty())
      return nullptr;
    const Node *anchor = &node;
    while (path.isAbsolute && anchor->parent)
      anchor = anchor->parent;
    for (const PathStep &step : path.steps) {
      if (step.axis != Axis::Parent || step.test != Test::Node || !step.predicates.empty() || !anchor->parent)
        break;
      anchor = anchor->parent;
    }
    return anchor == &node ? nullptr : anchor;
  }

  Value read(const Selection::Field &field, Node &node) {
    XPathValue result = evaluate(field.path, node, {scratch, selection.seesDefaultNamespace, tokens});
    if (result.kind == ValueKind::Nodes && result.nodes.empty())
      return selection.missing(scratch);
    if (!field.isMarkup || result.kind != ValueKind::Nodes || result.nodes[0]->kind == NodeKind::Text)
      return Value::ofText(result.toString(scratch));
    bool isDocument = result.nodes[0]->kind == NodeKind::Document;
    return Value::ofText(serialize(scratch, *result.nodes[0], {Dialect::Dom4j},
                                   isDocument ? "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" : ""));
  }

  Str asToken(const Selection::Field &field, Str text) {
    while (field.trimsLeft && !text.empty() && isSpace(text.front()))
      text.remove_prefix(1);
    while (field.trimsRight && !text.empty() && isSpace(text.back()))
      text.remove_suffix(1);
    int64_t number = 0;
    if (!field.isInteger || std::from_chars(text.begin(), text.end(), number).ptr != text.end())
      return text;
    return text.empty() ? "null" : javaIntegerText(scratch, number);
  }

  const Selection &selection;
  Arena tree;
  Arena scratch;
  std::span<Node *> pending;
  std::vector<Memo> memos;
  std::vector<Str> tokens;
  bool hasTokens;
};

} // namespace

std::unique_ptr<Selector> makeTreeSelector(const Selection &selection) {
  return std::make_unique<TreeSelector>(selection);
}

} // namespace ktrc::xml
