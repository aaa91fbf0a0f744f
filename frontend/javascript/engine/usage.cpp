#include "frontend/javascript/engine/usage.h"

#include "runtime/base/among.h"
#include "runtime/javascript/kettle_functions.h"

#include <algorithm>

namespace ktrc::frontend::js {

const Node *rootOf(const Node &node) {
  return node.kind == Syntax::Member ? rootOf(node[0]) : node.kind == Syntax::Name ? &node : nullptr;
}

bool isTarget(const Node &node, const Node &parent) {
  using enum Syntax;
  Syntax kind = parent.kind;
  return (kind == Assign || kind == Prefix || kind == Postfix || kind == Declarator || kind == ForIn ||
          kind == ForEach || (kind == Unary && parent.text == "delete")) &&
         &node == &parent[0];
}

/// Whether the function does nothing with its arguments but make them text or numbers.
static bool onlyConverts(std::string_view function) {
  auto isKettles = [&](const javascript::KettleFunction &row) {
    return row.name == function && row.parameters.find_first_of("bB") == std::string_view::npos;
  };
  return isAmong(function, {"JSON.parse", "Number", "String", "encodeURIComponent", "isNaN", "parseFloat",
                            "parseInt"}) ||
         std::ranges::any_of(javascript::kettleFunctions(), isKettles);
}

/// Whether the parent does the same with a wrapper as with its primitive.
static bool ignoresWrapper(const Node &node, const Node &parent, const Node &grandparent) {
  switch (parent.kind) {
  case Syntax::Member:
    return &node == &parent[1] || !isTarget(parent, grandparent);
  case Syntax::Unary:
    return isAmong(parent.text, {"+", "-", "~"});
  case Syntax::Assign:
    return &node == &parent[0] || !parent.text.empty();
  case Syntax::Binary: {
    const Node &other = parent[&node == &parent[0]];
    if (parent.text == "==" || parent.text == "!=")
      return other.kind == Syntax::String || other.kind == Syntax::Number || other.kind == Syntax::Keyword;
    return !isAmong(parent.text, {",", "===", "!==", "in", "instanceof"});
  }
  default:
    return false;
  }
}

Usage::Usage(const ScriptStep &script) {
  for (const Script *tab : {script.start, script.main, script.end})
    if (tab && !tab->tree.isPresent())
      hidesCode = true;
    else if (tab)
      visit(tab->tree, Node(), Node());
  for (const FieldMeta &field : script.input)
    defined.insert(field.name);
  for (const char *loader : {"eval", "Function", "LoadScriptFile", "LoadScriptFromTab"})
    hidesCode |= words.contains(loader);
  for (const auto &[function, variable] : passed)
    if (!onlyConverts(function) || defined.contains(function))
      exposed.insert(variable);
}

void Usage::visit(const Node &node, const Node &parent, const Node &grandparent) {
  if (node.kind == Syntax::Name || (node.kind == Syntax::String && parent.kind == Syntax::Member))
    words.insert(node.text);
  if (node.kind == Syntax::Function ||
      (node.kind == Syntax::Name && (isTarget(node, parent) || parent.kind == Syntax::List)))
    defined.insert(node.text);
  // `this[name]` may read any global.
  hidesCode |=
      node.kind == Syntax::Member && node[0].kind == Syntax::Keyword && node[1].kind != Syntax::String;
  if (node.kind == Syntax::String && parent.kind == Syntax::Member && parent[0].kind == Syntax::Keyword)
    exposed.insert(node.text);

  if (node.kind == Syntax::Name) {
    bool isArgument = parent.kind == Syntax::Call && &node != &parent[0];
    if (isArgument && rootOf(parent[0]))
      passed.emplace(parent[0].kind == Syntax::Name ? parent[0].text
                                                    : parent[0][0].text + "." + parent[0][1].text,
                     node.text);
    else if (!ignoresWrapper(node, parent, grandparent))
      exposed.insert(node.text);
    bool readsItem = parent.kind == Syntax::Member && !isTarget(parent, grandparent);
    bool isLookedInto =
        isArgument && parent[0].kind == Syntax::Member && parent[0][1].text.starts_with("get");
    passesRow |= node.text == "row" && !readsItem && !isLookedInto;
  }
  for (const Node &child : node.children)
    visit(child, node, parent);
}

} // namespace ktrc::frontend::js
