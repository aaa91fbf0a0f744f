// Finds the Java classes and methods that ktrc lacks, which the engine would meet only when it runs.
#include "frontend/javascript/engine/usage.h"
#include "runtime/base/split.h"
#include "runtime/java/foreign.h"
#include "runtime/java/table.h"
#include "runtime/quickjs/rewrite.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace ktrc::frontend::js {
namespace {

using java::JavaType;

bool isListed(std::string_view word, std::string_view words) {
  return std::ranges::count(splitAtAny(words, " "), word) > 0;
}

/// Whether prelude/java.js defines this class or static method.
bool isScripted(std::string_view name) {
  return isListed(name, "java.util.Comparator java.lang.reflect.Array java.util.Collections.reverseOrder");
}

/// The name that a chain of members spells, if it is a package's or a class's directly within one.
std::optional<std::string> javaNameOf(const Node &node) {
  if (node.kind == Syntax::Name)
    return isListed(node.text, "Packages java javax org com")
               ? std::optional(node.text == "Packages" ? "" : node.text)
               : std::nullopt;
  if (node.kind != Syntax::Member || node[1].kind != Syntax::String)
    return std::nullopt;
  std::optional<std::string> package = javaNameOf(node[0]);
  if (!package || std::ranges::any_of(*package, isupper))
    return std::nullopt;
  return package->empty() ? node[1].text : *package + "." + node[1].text;
}

class JavaChecker {
public:
  JavaChecker(const Script &script, const Usage &usage) : script(script), usage(usage) {}

  void run(const Node &tree) {
    walk(tree, [&](const Node &node) {
      for (const Node &child : node.children)
        if (isTarget(child, node) || node.kind == Syntax::List)
          noteDefinition(child, node);
      if (node.kind == Syntax::Function || node.kind == Syntax::Catch)
        definitions[node.text] = nullptr;
      return true;
    });
    walk(tree, [&](const Node &node) {
      if (node.kind == Syntax::Call && !java::foreignClasses)
        checkCall(node[0]);
      std::optional<std::string> name = javaNameOf(node);
      if (name && node.kind == Syntax::Member && !startsWithVariable(node) && isupper(node[1].text[0]) &&
          !java::findType(*name) && !isScripted(*name))
        script.setting.diagnostics().error(
            placeOf(node), "unsupported-java-class",
            fmt::format("uses the Java class `{}`, which ktrc lacks; use --classpath with its jar, or --jvm",
                        *name));
      return !name;
    });
  }

private:
  /// A class, or an instance of it or of a subclass.
  struct Known {
    const JavaType *type = nullptr;
    bool isClass = false;
  };

  /// The tree of a script with E4X comes from other text, so its offsets say nothing.
  Location placeOf(const Node &node) const {
    return script.xmlAt ? script.setting.location() : script.locationOf(node);
  }

  bool startsWithVariable(const Node &chain) const {
    const std::string &root = rootOf(chain)->text;
    return usage.isVariable(root) || definitions.contains(root);
  }

  void noteDefinition(const Node &target, const Node &parent) {
    if (target.kind == Syntax::Member)
      return;
    walk(target, [&](const Node &name) {
      bool isPlain = &name == &target && parent.kind == Syntax::Declarator;
      if (name.kind == Syntax::Name && !definitions.emplace(name.text, isPlain ? &parent[1] : nullptr).second)
        definitions[name.text] = nullptr;
      return true;
    });
  }

  Known infer(const Node &node, int depth = 0) const {
    constexpr int deepest = 20;
    if (depth > deepest)
      return {};
    if (node.kind == Syntax::Name) {
      auto found = definitions.find(node.text);
      return found != definitions.end() && found->second && !usage.hidesCode
                 ? infer(*found->second, depth + 1)
                 : Known();
    }
    if (std::optional<std::string> name = javaNameOf(node); name && !startsWithVariable(node))
      return {java::findType(*name), true};
    if (node.kind == Syntax::New) {
      Known made = infer(node[0], depth + 1);
      return made.isClass ? Known{made.type} : Known();
    }
    if (node.kind != Syntax::Call || node[0].kind != Syntax::Member || node[0][1].kind != Syntax::String)
      return {};
    const JavaType *owner = infer(node[0][0], depth + 1).type;
    std::set<const JavaType *> results;
    if (owner)
      for (const java::Member *member : java::findMembers(*owner, node[0][1].text))
        results.insert(member->result);
    return results.size() == 1 ? Known{*results.begin()} : Known();
  }

  void checkCall(const Node &callee) const {
    if (callee.kind != Syntax::Member || callee[1].kind != Syntax::String)
      return;
    const std::string &name = callee[1].text;
    Known receiver = infer(callee[0]);
    const JavaType *type = receiver.type;
    if (!type || type->kind != JavaType::Kind::Class || isScripted(type->name + "." + name))
      return;
    // A String also has the script's methods, and an Object may be anything.
    if (!receiver.isClass && (java::type("String").isSubtypeOf(*type) || type == &java::type("Object")))
      return;
    auto hasIt = [&](const JavaType *each) {
      return (each == type || (!receiver.isClass && each->isSubtypeOf(*type))) &&
             (!java::findMembers(*each, name).empty() || !java::findMembers(*each, "$" + name).empty());
    };
    if (!hasIt(type) && std::ranges::none_of(java::allClasses(), hasIt))
      script.setting.diagnostics().error(
          placeOf(callee), "unsupported-java-member",
          fmt::format("calls `{}` of {}, which ktrc lacks; if Java has it, use --jvm", name, type->name));
  }

  const Script &script;
  const Usage &usage;
  /// The value of each variable that is set only where it is declared. Null for the others.
  std::map<std::string, const Node *> definitions;
};

} // namespace

void checkJavaUses(const Script &script, const Usage &usage) {
  if (!script.xmlAt)
    return JavaChecker(script, usage).run(script.tree);
  try {
    JavaChecker(script, usage)
        .run(parse(quickjs::rewrite(script.source, script.name, quickjs::Runs::Once).source));
  } catch (const SyntaxError &) {
    // The engine reports faulty syntax.
  }
}

} // namespace ktrc::frontend::js
