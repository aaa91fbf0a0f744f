// Names and their variables.
//
// Kettle keeps one scope for all rows. A global that every path assigns before reading it needs no memory of
// the previous row, so it is a plain variable. Any other persists, which puts the step on one thread.
#include "frontend/javascript/native/compiler.h"
#include "runtime/java/table.h"
#include "runtime/javascript/kettle_functions.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend::js {

/// The compiler's own globals have names that no script can spell.
static bool isHidden(const std::string &name) { return name.starts_with('#'); }

JsValue Compiler::initialValue(const std::string &name) {
  if (isHidden(name))
    return number(0);
  for (std::string prefix : {"global_", step.isJobEntry ? "jobGlobal_" : "stepGlobal_"})
    if (const Node *definition = findInLibrary(prefix + name))
      return libraryValue(*definition);
  if (!step.isJobEntry && std::ranges::count(kettleFunctions(), name, &KettleFunction::name) > 0)
    return of(facts.shapeOf(Kind::KettleFunction, Type::Void, {}, {.name = name}));
  for (const char *root : {"Packages", "java", "javax", "org", "com", "edu", "net"})
    if (name == root)
      return javaName(name == "Packages" ? "" : name);
  for (const std::unique_ptr<Script> &tab : step.tabs)
    if (tab->name == name && !step.isJobEntry)
      return of(stringShape | wrapperBit, b.string(tab->source));
  return of(declared.contains(name) ? undefinedShape : missingShape);
}

VariableId Compiler::global(const std::string &name) {
  VariableId id = facts.variableOf(globalContext, name);
  const VariableFacts &known = facts.variables[id];
  auto [found, isNew] = variables.try_emplace(id);
  Storage &storage = found->second.storage;
  if (isNew && known.carriedAt)
    storage = {.persists = true, .initial = initialValue(name)};
  else if (isNew && !known.isUsedByRecursion)
    storage.home = globalFrame.block;
  if (currentRecursion)
    facts.learn(facts.variables[id].isUsedByRecursion);
  return id;
}

VariableId Compiler::declare(const std::string &name) {
  if (scope == &globalScope)
    return global(name);
  auto [found, isNew] = scope->variables.try_emplace(name, facts.variableOf(scope->context, name));
  if (isNew) {
    variables[found->second] = {{.home = &b.currentBlock()}, scope->depth, currentRecursion};
    environment[found->second] = std::make_shared<Binding>(Binding{{undefinedShape}, false, undefined()});
  }
  return found->second;
}

void Compiler::inScope(Scope *parent, const Node &owner, Code code) {
  Scope inner{.parent = parent, .context = facts.contextOf(place(), &owner), .depth = openScopes.size()};
  Override current(scope, &inner);
  openScopes.push_back(&inner);
  bool goesOn = reaches(code);
  openScopes.pop_back();
  for (const auto &entry : inner.variables)
    environment.erase(entry.second);
  if (!goesOn)
    throw Unreachable();
}

JsValue Compiler::read(VariableId id) {
  auto found = environment.find(id);
  Binding binding = found == environment.end() ? Binding{.isCarried = true} : *found->second;
  if (binding.value)
    return *binding.value;
  VariableFacts &known = facts.variables[id];
  if (binding.isCarried) {
    JsValue initial = initialValue(known.name);
    if (known.ever.all.empty())
      return initial;
    if (step.isJobEntry && initial.whole() != Ref::None && !b.constantValue(initial.whole()))
      refuse("an assignment to `" + known.name + "`");
    if (!known.carriedAt) {
      known.carriedAt = location();
      facts.changed = true;
    }
    facts.learn(facts.keepsState);
    binding.shapes.add(known.ever);
    binding.shapes.add(initial.shapes);
    if (known.ever.any([](Shape shape) { return kindOf(shape) == Kind::Record; }))
      refuse("a compatible value that is kept for the next row");
  }
  JsValue value = load(variables[id].storage, binding.shapes);
  for (const auto &part : value.parts)
    facts.changed |= known.slotsRead.insert(part.first).second;
  return value;
}

void Compiler::checkLifetime(const JsValue &value, size_t depth) {
  for (Shape shape : value.shapes.all) {
    if (kindOf(shape) != Kind::Function)
      continue;
    auto home = std::ranges::find(openScopes, facts[shape].context, &Scope::context);
    if (home == openScopes.end() || (*home)->depth > depth)
      refuse("a function that outlives the call that made it");
  }
}

void Compiler::assign(VariableId id, const JsValue &value) {
  Variable &variable = variables[id];
  checkLifetime(value, variable.depth);
  VariableFacts &known = facts.variables[id];
  JsValue kept = value.bits > JsValue::storedBits ? withFraction(value) : value;
  store(variable.storage, kept, &known.slotsRead);
  if (known.isGlobal)
    facts.learn(known.ever, kept.shapes);
  for (Writes *writes : recorders)
    facts.learn((*writes)[id], kept.shapes);
  environment[id] = std::make_shared<Binding>(Binding{kept.shapes, false, kept});
}

VariableId Compiler::resolve(const std::string &name) {
  for (Scope *outer = scope; outer; outer = outer->parent)
    if (auto found = outer->variables.find(name); found != outer->variables.end()) {
      if (variables[found->second].owningRecursion != currentRecursion)
        refuse("a recursive function that reads the variables of another function");
      return found->second;
    }
  return global(name);
}

JsValue Compiler::readName(const std::string &name, bool mayBeMissing) {
  for (Scope *outer = scope; outer; outer = outer->parent) {
    if (outer->variables.contains(name))
      return read(resolve(name));
    if (std::optional<JsValue> member = outer->object ? libraryMember(*outer->object, name) : std::nullopt)
      return *member;
  }
  if (!frame->script) {
    const Node *definition = findInLibrary(name);
    return definition ? libraryValue(*definition) : initialValue(name);
  }
  JsValue value = read(global(name));
  if (mayBeMissing)
    return value;
  if (value.is(missingShape))
    warn("script-unknown-name", fmt::format("reads `{}`, which is neither a field nor a variable", name));
  branch(test(value, [](Shape shape) { return shape == missingShape; }),
         [&] { raise("ReferenceError", fmt::format("\"{}\" is not defined.", name)); });
  return narrow(value, [](Shape shape) { return shape != missingShape; });
}

void Compiler::hoist(const Node &body) {
  if (scope != &globalScope)
    for (const std::string &name : variablesDeclaredIn(body))
      declare(name);
  std::vector<const Node *> functions;
  walk(body, [&](const Node &inner) {
    if (inner.kind == Syntax::Declaration)
      declare(functions.emplace_back(&inner[0])->text);
    return inner.kind != Syntax::Function;
  });
  declaredFunctions.insert(functions.begin(), functions.end());
  for (const Node *function : functions)
    assign(declare(function->text), closure(*function));
}

std::set<std::string> variablesDeclaredIn(const Node &body) {
  std::set<std::string> names;
  walk(body, [&](const Node &inner) {
    if (inner.kind == Syntax::Declarator)
      walk(inner[0], [&](const Node &target) {
        if (target.kind == Syntax::Name)
          names.insert(target.text);
        return true;
      });
    return inner.kind != Syntax::Function;
  });
  return names;
}

} // namespace ktrc::frontend::js
