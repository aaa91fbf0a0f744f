#include "frontend/java/date_setters.h"

#include "frontend/java/compiler.h"

#include <algorithm>

namespace ktrc::frontend::janino {
namespace {

bool isVariable(const Node &node, std::string_view name) {
  return node.kind == Kind::Name && node.text == name;
}

bool isSetterOf(const Node &node, std::string_view name) {
  return node.kind == Kind::Call && node.text.starts_with("set") && isVariable(node[0], name);
}

bool isNew(const Node &value) {
  return value.kind == Kind::Cast ? isNew(value[0])
         : value.kind == Kind::Call
             ? isAmong(value.text, "parse getTime clone")
             : value.kind == Kind::New || value.kind == Kind::Literal || value.isEmpty();
}

/// Follows the statements in the order of the text, and a loop's twice.
struct Sharing {
  void visit(const Node &node) {
    const std::string &name = declaration.text;
    if (&node == &declaration || (node.kind == Kind::Assign && isVariable(node[0], name))) {
      const Node *value = node.children.empty() ? nullptr : &node.children.back();
      if (value)
        visit(*value);
      // Only a declaration is sure to have run.
      isShared = (value && !isNew(*value)) || (isShared && &node != &declaration);
      return;
    }
    if (node.kind == Kind::ForEach && &node[0] == &declaration) {
      isUnsafe = true;
      return;
    }
    isUnsafe |= isShared && isSetterOf(node, name);
    for (int pass = node.kind == Kind::Loop || node.kind == Kind::ForEach ? 0 : 1; pass < 2; ++pass)
      for (const Node &child : node.children) {
        bool onlyLooks =
            node.kind == Kind::Binary ||
            (node.kind == Kind::Call &&
             (&child == &node[0] || isAmong(node.text, "after before compareTo equals format setTime")));
        isShared |= isVariable(child, name) && !onlyLooks;
        visit(child);
      }
  }

  const Node &declaration;
  /// A parameter's Date is the caller's too.
  bool isShared = true;
  bool isUnsafe = false;
};

} // namespace

bool callsSetter(const Node &code, std::string_view variable) {
  return isSetterOf(code, variable) ||
         std::ranges::any_of(code.children, [&](const Node &child) { return callsSetter(child, variable); });
}

bool isOnlyHolder(const Node &declaration, const Node &methodBody) {
  Sharing sharing{declaration};
  sharing.visit(methodBody);
  return !sharing.isUnsafe;
}

} // namespace ktrc::frontend::janino
