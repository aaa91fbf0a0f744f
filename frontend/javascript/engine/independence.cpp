// A row can reach what an earlier row made only through a global. So rows are independent if each global that
// the script assigns is assigned before it is read, and the globals that it does not assign are never
// changed.
#include "frontend/javascript/engine/independence.h"

#include "runtime/base/builtin_table.h"
#include "runtime/java/foreign.h"
#include "runtime/java/recipe.h"
#include "runtime/javascript/kettle_functions.h"

#include <algorithm>
#include <map>

namespace ktrc::frontend::js {
namespace {

using enum Syntax;
using Names = std::set<std::string>;

const Names orderedNames = {"eval",   "Function",        "LoadScriptFile", "LoadScriptFromTab",
                            "_step_", "getProcessCount", "JavaImporter"};
/// These last from row to row, and could be given properties.
const Names builtInObjects = {"Array", "Boolean", "Date",   "Error",  "JSON",
                              "Math",  "Number",  "Object", "RegExp", "String"};

bool isOutside(const java::Term &term) {
  return (term.builtin && term.builtin->effect >= Effect::Ordered) ||
         std::ranges::any_of(term.operands, isOutside);
}

/// Kettle's functions, and the simple names of Java's classes, that act on the outside world.
const Names &namesWithEffects() {
  static const Names names = [] {
    Names found;
    for (const javascript::KettleFunction &row : javascript::kettleFunctions())
      if (findBuiltin(row.builtin)->effect >= Effect::Ordered)
        found.emplace(row.name);
    for (const java::JavaType *type : java::allClasses())
      for (const java::Member &member : type->members)
        if (std::ranges::any_of(java::recipeOf(member), isOutside))
          found.insert(type->name.substr(type->name.rfind('.') + 1));
    return found;
  }();
  return names;
}

bool isPrimitive(const Node &node) {
  return node.kind == Number || node.kind == String || node.kind == Empty ||
         (node.kind == Keyword && node.text != "this") || (node.kind == Unary && isPrimitive(node[0]));
}

/// An array or object of primitives, and perhaps of functions.
bool isFlat(const Node &node, bool allowsFunctions) {
  return (node.kind == Array || node.kind == Object) &&
         std::ranges::all_of(node.children, [&](const Node &item) {
           const Node &value = item.kind == Property ? item[0] : item;
           return isPrimitive(value) || (allowsFunctions && value.kind == Function);
         });
}

void gatherTargets(const Node &pattern, Names &names) {
  walk(pattern, [&](const Node &node) {
    if (node.kind == Name)
      names.insert(node.text);
    return node.kind != Member;
  });
}

Names localsOf(const Node &function) {
  Names locals = {"arguments"};
  gatherTargets(function[0], locals);
  walk(function[1], [&](const Node &node) {
    if (node.kind == Declarator)
      gatherTargets(node[0], locals);
    if (node.kind == Declaration)
      locals.insert(node[0].text);
    return node.kind != Function;
  });
  return locals;
}

/// Follows the script in the order that it runs. It throws an Obstacle.
class Checker {
public:
  explicit Checker(const ScriptStep &script) : script(script), tab(script.main) {}

  void check() {
    if (script.end && !script.end->tree.children.empty())
      throw Obstacle{script.end->setting.location(), "an end script"};
    for (const Script *each : {script.start, script.main})
      if (each)
        survey(*each);
    if (script.start)
      checkStart();
    for (const FieldMeta &field : script.input)
      if (script.binds(field))
        assigned.insert(field.name);
    assigned.insert("row");
    run(script.main->tree);
    for (const ResultField &result : script.results)
      if (isStale(result.variable))
        throw Obstacle{result.setting.location(),
                       "`" + result.variable + "`, which may keep an earlier row's value"};
    if (isStale("trans_Status"))
      throw Obstacle{script.main->setting.location(),
                     "`trans_Status`, which may keep an earlier row's value"};
  }

private:
  struct Declared {
    const Node *function;
    const Script *tab;
    /// What was assigned when it was last checked.
    std::optional<Names> checkedWith;
  };

  [[noreturn]] void refuse(const Node &node, std::string what) const {
    throw Obstacle{tab->locationOf(node), std::move(what)};
  }

  /// Finds what is assigned anywhere, and what rules independence out wherever it stands.
  void survey(const Script &surveyed) {
    tab = &surveyed;
    if (!tab->tree.isPresent())
      throw Obstacle{tab->setting.location(), "E4X"};
    for (const Node &statement : tab->tree.children)
      if (statement.kind == Declaration)
        functions[statement[0].text] = {&statement[0], tab};
    walk(tab->tree, [&](const Node &node) {
      bool isName = node.kind == Name, isKey = node.kind == Member && node[1].kind == String;
      const std::string &word = isKey ? node[1].text : node.text;
      if ((isName && orderedNames.contains(word)) || ((isName || isKey) && namesWithEffects().contains(word)))
        refuse(node, "`" + word + "`");
      if (isKey && node[0].isName("RegExp") && word != "prototype")
        refuse(node, "`RegExp." + word + "`");
      if (node.kind == With ||
          (node.kind == Regex && tab == script.start && node[0].text.find('g') != std::string::npos))
        refuse(node, node.kind == With ? "`with`" : "a regex that remembers its last match");
      if (node.kind == Call && node[0].kind == Name)
        plainlyCalled.insert(node[0].text);
      return true;
    });
    gatherChanged(tab->tree, {}, tab == script.main);
    tab = script.main;
  }

  void gatherChanged(const Node &node, const Names &shadowed, bool runsEachRow) {
    if (node.kind == Function) {
      Names inner = localsOf(node);
      inner.insert(shadowed.begin(), shadowed.end());
      return gatherChanged(node[1], inner, true);
    }
    Names targets;
    if (node.kind == Declaration &&
        std::ranges::none_of(functions, [&](const auto &known) { return known.second.function == &node[0]; }))
      targets.insert(node[0].text);
    else if (node.kind == ForIn || node.kind == ForEach ||
             (!node.children.empty() && isTarget(node[0], node) && node[0].kind != Variables &&
              (node.kind != Declarator || node[1].isPresent())))
      gatherTargets(node[0], targets);
    for (const std::string &name : targets)
      if (runsEachRow && !shadowed.contains(name))
        changed.insert(name);
    for (const Node &child : node.children)
      gatherChanged(child, shadowed, runsEachRow);
  }

  /// Each engine runs the start script for itself, so it may only define functions and constants.
  void checkStart() {
    tab = script.start;
    for (const Node &statement : tab->tree.children) {
      if (statement.kind == Declaration) {
        lasting.insert(statement[0].text);
      } else if (statement.kind == Variables) {
        for (const Node &variable : statement.children) {
          if (variable[0].kind != Name || !(isPrimitive(variable[1]) || isFlat(variable[1], false)))
            refuse(variable, "what its start script makes");
          if (!isPrimitive(variable[1]))
            lasting.insert(variable[0].text);
        }
      } else if (statement.isPresent()) {
        refuse(statement, "what its start script does");
      }
    }
    tab = script.main;
  }

  bool isStale(const std::string &name) const { return changed.contains(name) && !assigned.contains(name); }
  bool isLasting(const Node &name) const {
    return !locals.contains(name.text) && !assigned.contains(name.text) &&
           (lasting.contains(name.text) || builtInObjects.contains(name.text));
  }

  void read(const Node &name) {
    if (locals.contains(name.text))
      return;
    if (auto found = functions.find(name.text); found != functions.end())
      runDeclared(found->second);
    if (isStale(name.text))
      refuse(name, "`" + name.text + "`, which may keep an earlier row's value");
  }

  void runDeclared(Declared &declared) {
    if (declared.checkedWith && std::ranges::includes(assigned, *declared.checkedWith))
      return;
    declared.checkedWith = assigned;
    const Script *caller = std::exchange(tab, declared.tab);
    Names outer = std::exchange(locals, {});
    runFunction(*declared.function, !plainlyCalled.contains(declared.function->text));
    locals = std::move(outer);
    tab = caller;
  }

  /// A function may run whenever it has been mentioned, and is never certain to.
  void runFunction(const Node &function, bool isMethod) {
    Names outer = locals;
    locals.merge(localsOf(function));
    bool wasInMethod = std::exchange(isInMethod, isMethod);
    perhaps(function[1]);
    isInMethod = wasInMethod;
    locals = std::move(outer);
  }

  /// Gives what would be assigned after the node, and forgets it.
  Names perhaps(const Node &node) {
    Names before = assigned;
    run(node);
    return std::exchange(assigned, std::move(before));
  }

  static bool leaves(const Node &node) {
    return node.kind == Throw || node.kind == Return ||
           (node.kind == Block && std::ranges::any_of(node.children, leaves));
  }

  void runOneOf(const std::vector<const Node *> &branches) {
    std::optional<Names> common;
    for (const Node *branch : branches) {
      Names after = perhaps(*branch);
      if (common && !leaves(*branch))
        std::erase_if(*common, [&](const std::string &name) { return !after.contains(name); });
      else if (!leaves(*branch))
        common = std::move(after);
    }
    assigned = common.value_or(assigned);
  }

  void store(const Node &target) {
    if (target.kind == Name) {
      if (!locals.contains(target.text))
        assigned.insert(target.text);
    } else if (target.kind == Member) {
      const Node *root = rootOf(target);
      bool isDefined = root && (locals.contains(root->text) || assigned.contains(root->text) ||
                                changed.contains(root->text) || functions.contains(root->text));
      if (root && (isLasting(*root) || !isDefined))
        refuse(target, "a property of `" + root->text + "`, which lasts from row to row");
      run(target);
    } else {
      for (const Node &part : target.children)
        store(part);
    }
  }

  void assign(const Node &target, const Node &value) {
    if (value.kind == Function && target.kind == Member) {
      // Each row defines the method anew, and to the same effect.
      if (!(locals.empty() && target[0].kind == Member && target[0][1].text == "prototype"))
        store(target);
      return runFunction(value, true);
    }
    // Nothing runs before the assignment, so these may mention the target.
    if (value.kind == Function || isFlat(value, true))
      store(target);
    run(value);
    store(target);
  }

  void runAll(const Node &node, size_t first = 0) {
    for (const Node &child : std::span(node.children).subspan(first))
      run(child);
  }

  /// Reading a lasting object's members and calling it change nothing. Anything else could.
  void runOperand(const Node &node) { node.kind == Name ? read(node) : run(node); }

  void runCall(const Node &call) {
    static const Names harmless = {"hasOwnProperty", "indexOf", "join", "lastIndexOf", "slice"};
    const Node &callee = call[0];
    if (callee.kind == Member && callee[0].kind == Name && isLasting(callee[0]) &&
        lasting.contains(callee[0].text) && !harmless.contains(callee[1].text))
      refuse(callee, "a method of `" + callee[0].text + "`, which lasts from row to row");
    runOperand(callee);
    for (const Node &argument : std::span(call.children).subspan(1))
      if (!argument.isName("Number") && !argument.isName("String") && !argument.isName("Boolean"))
        run(argument);
  }

  void run(const Node &node) {
    switch (node.kind) {
    case Name:
      if (isLasting(node))
        refuse(node, "`" + node.text + "`, which lasts from row to row, as a value");
      return read(node);
    case Keyword:
      if (node.text == "this" && !isInMethod)
        refuse(node, "`this` for the globals");
      return;
    case Member:
      runOperand(node[0]);
      return run(node[1]);
    case Call:
    case New:
      return runCall(node);
    case Binary:
      run(node[0]);
      return node.text == "instanceof" || node.text == "in" ? runOperand(node[1]) : run(node[1]);
    case Function:
      return runFunction(node, false);
    case Property:
    case Accessor:
      return node[0].kind == Function ? runFunction(node[0], true) : run(node[0]);
    case Declaration:
      if (!locals.empty() || changed.contains(node[0].text))
        runFunction(node[0], !plainlyCalled.contains(node[0].text));
      return;
    case Declarator:
      return node[1].isPresent() ? assign(node[0], node[1]) : void();
    case Assign:
      if (!node.text.empty())
        run(node[0]);
      return assign(node[0], node[1]);
    case Unary:
    case Prefix:
    case Postfix:
      run(node[0]);
      if (node.kind == Unary && node.text == "delete" && node[0].kind == Name)
        refuse(node, "`delete` on a variable");
      return isTarget(node[0], node) ? store(node[0]) : void();
    case Logical:
      run(node[0]);
      perhaps(node[1]);
      return;
    case If:
    case Conditional:
      run(node[0]);
      return runOneOf({&node[1], &node[2]});
    case For:
      run(node[0]);
      run(node[1]);
      perhaps(node[3]);
      perhaps(node[2]);
      return;
    case ForIn:
    case ForEach: {
      runOperand(node[1]);
      Names before = assigned;
      store(node[0]);
      run(node[2]);
      assigned = std::move(before);
      return;
    }
    case Switch:
      run(node[0]);
      [[fallthrough]];
    case DoWhile:
    case Labelled:
      for (const Node &child : node.children)
        perhaps(child);
      return;
    case Try: {
      perhaps(node[1]);
      std::vector<const Node *> branches = {&node[0]};
      for (const Node &clause : std::span(node.children).subspan(2))
        branches.push_back(&clause);
      return runOneOf(branches);
    }
    case Catch: {
      Names outer = locals;
      locals.insert(node.text);
      runAll(node);
      locals = std::move(outer);
      return;
    }
    default:
      return runAll(node);
    }
  }

  const ScriptStep &script;
  const Script *tab;
  std::map<std::string, Declared> functions;
  Names plainlyCalled;
  /// The globals that a row may assign, and those that this row is certain to have assigned.
  Names changed;
  Names assigned;
  /// The start script's objects.
  Names lasting;
  /// Empty outside functions and `catch` clauses.
  Names locals;
  bool isInMethod = false;
};

} // namespace

std::optional<Obstacle> findDependenceBetweenRows(const ScriptStep &script) {
  if (java::foreignClasses && !script.tabs.empty())
    return Obstacle{script.tabs.front()->setting.location(),
                    "the JVM's classes, which need not be safe on several threads"};
  try {
    Checker(script).check();
    return std::nullopt;
  } catch (Obstacle &obstacle) {
    return std::move(obstacle);
  }
}

} // namespace ktrc::frontend::js
