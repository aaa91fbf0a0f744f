// Calls. A function is inlined, and so specialised for each call's arguments, unless it calls itself.
#include "frontend/javascript/native/compiler.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend::js {

constexpr size_t deepestInlining = 40;

JsValue Compiler::closure(const Node &function) {
  return of(facts.shapeOf(Kind::Function, Type::Void, {scope->context, &function},
                          {.function = &function, .script = frame->script, .context = scope->context}));
}

JsValue Compiler::libraryValue(const Node &definition) {
  Frame library;
  Override inLibrary(frame, &library);
  Override atTop(scope, &globalScope);
  return evaluate(definition);
}

JsValue Compiler::callLibrary(const std::string &name, const JsValue &self, const Arguments &arguments) {
  return callValue(libraryValue(*findInLibrary(name)), self, arguments);
}

JsValue Compiler::callValue(const JsValue &callee, const JsValue &self, const Arguments &arguments) {
  return dispatch(callee, [&](const JsValue &single) {
    const std::string &name = facts[single.shape()].name;
    switch (single.kind()) {
    case Kind::Function:
      return callFunction(single.shape(), self, arguments);
    case Kind::KettleFunction:
      return callKettle(name, arguments);
    case Kind::Host:
      if (!findInLibrary("call_" + name))
        refuse(fmt::format("`{}`", name));
      return callLibrary("call_" + name, single, arguments);
    case Kind::JavaClass:
    case Kind::JavaPackage:
      return callJava(single, "new", arguments);
    default:
      raise("TypeError", call("string.concat", {toText(typeOf(single)), b.string(" is not a function.")}));
    }
  });
}

JsValue Compiler::construct(const JsValue &callee, const Arguments &arguments) {
  return dispatch(callee, [&](const JsValue &single) {
    if (std::string name = "new_" + facts[single.shape()].name;
        single.kind() == Kind::Host && findInLibrary(name))
      return callLibrary(name, single, arguments);
    if (single.kind() != Kind::Function)
      return callValue(single, undefined(), arguments);
    JsValue object = newTable(Kind::Object);
    return dispatch(callValue(single, object, arguments),
                    [&](const JsValue &result) { return isPrimitive(result.shape()) ? object : result; });
  });
}

JsValue Compiler::callFunction(Shape function, const JsValue &self, const Arguments &arguments) {
  const ShapeInfo &info = facts[function];
  for (Frame *caller = frame; caller && info.script; caller = caller->caller)
    if (caller->function == info.function && info.context == globalContext)
      facts.changed |= facts.recursions.try_emplace(info.function).second;
  if (facts.recursions.contains(info.function)) {
    Arguments all = arguments;
    all.insert(all.begin(), self);
    return callRecursive(function, all);
  }
  if (openScopes.size() > deepestInlining)
    refuse("recursion within another function, or through nested arrays");
  return inlineFunction(function, self, arguments);
}

bool mentionsArguments(const Node &body) {
  bool found = false;
  walk(body, [&](const Node &inner) {
    found |= inner.isName("arguments");
    return inner.kind != Syntax::Function;
  });
  return found;
}

JsValue Compiler::inlineFunction(Shape shape, const JsValue &self, const Arguments &arguments) {
  const ShapeInfo &info = facts[shape];
  const Node &function = *info.function;
  checkLifetime(of(shape), openScopes.size());
  Frame inner{
      .function = &function, .script = info.script, .caller = frame, .self = self, .arguments = arguments};
  inner.results.storage.home = &b.currentBlock();
  Override current(frame, &inner);
  inScope(*std::ranges::find(openScopes, info.context, &Scope::context), function, [&] {
    withExit([&](Exit &exit) {
      inner.block = &b.currentBlock();
      inner.exit = &exit;
      if (info.script && !function.text.empty() && !declaredFunctions.contains(&function))
        assign(declare(function.text), of(shape));
      if (mentionsArguments(function[1]))
        assign(declare("arguments"), newArray(arguments));
      for (size_t i = 0; const Node &parameter : function[0].children)
        assign(declare(parameter.text), i < arguments.size() ? arguments[i++] : undefined());
      hoist(function[1]);
      reaches([&] {
        executeAll(function[1].children);
        returnValue(undefined());
      });
      if (!inner.onlyResult)
        throw Unreachable();
    });
  });
  return inner.onlyResult ? *inner.onlyResult : load(inner.results.storage, inner.results.shapes);
}

void Compiler::returnValue(const JsValue &value) {
  if (&b.currentBlock() == frame->block && !frame->exit->environment) {
    frame->onlyResult = value;
    throw Unreachable();
  }
  frame->results.shapes.add(store(frame->results.storage, value));
  jump(*frame->exit);
}

/// Arguments and the result travel in variables that the stage's functions share.
JsValue Compiler::callRecursive(Shape function, Arguments arguments) {
  const Node &definition = *facts[function].function;
  if (mentionsArguments(definition[1]))
    refuse("`arguments` in a recursive function");
  RecursionFacts &known = facts.recursions[&definition];
  arguments.resize(definition[0].children.size() + 1, undefined());
  known.arguments.resize(arguments.size());
  auto [found, isNew] = recursions.try_emplace(&definition);
  Recursion &recursion = found->second;
  recursion.arguments.resize(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    checkLifetime(arguments[i], 0);
    facts.learn(known.arguments[i], store(recursion.arguments[i], arguments[i]));
  }

  std::set<VariableId> assigned;
  for (const auto &[id, binding] : environment)
    if (facts.variables[id].isGlobal) {
      facts.learn(known.atEntry[id], binding->shapes);
      if (!binding->isCarried && (!known.assigned || known.assigned->contains(id)))
        assigned.insert(id);
    }
  facts.changed |= known.assigned != assigned;
  known.assigned = assigned;

  if (isNew)
    defineRecursive(function, recursion);
  located([&] { return b.call("stack.check"); });
  b.invoke(recursion.function, {});
  for (Writes *writes : recorders)
    for (const auto &[id, shapes] : Writes(known.writes))
      facts.learn((*writes)[id], shapes);
  Writes globals = known.writes;
  std::erase_if(globals, [&](const auto &entry) { return !facts.variables[entry.first].isGlobal; });
  allowFor(globals);
  return load(recursion.result, known.result);
}

void Compiler::defineRecursive(Shape function, Recursion &recursion) {
  const Node &definition = *facts[function].function;
  RecursionFacts &known = facts.recursions[&definition];
  Environment atEntry;
  for (const auto &[id, shapes] : known.atEntry)
    atEntry[id] = std::make_shared<Binding>(Binding{shapes, !known.assigned->contains(id)});
  Override ownEnvironment(environment, atEntry);
  Override ownRecorders(recorders, {&known.writes});
  Override ownScopes(openScopes, {&globalScope});
  Override atTop(scope, &globalScope);
  Override noCaller(frame, &globalFrame);
  Override ownPlace(node, &definition);
  Override inRecursion(currentRecursion, &definition);
  recursion.function = b.declareFunction(definition.text, {}, Type::Void);
  b.defineFunction(recursion.function, [&](const std::vector<Ref> &) {
    reaches([&] {
      Arguments arguments;
      for (size_t i = 0; i < known.arguments.size(); ++i)
        arguments.push_back(load(recursion.arguments[i], known.arguments[i]));
      JsValue result = inlineFunction(function, arguments[0], {arguments.begin() + 1, arguments.end()});
      checkLifetime(result, 0);
      facts.learn(known.result, store(recursion.result, result));
    });
    b.returnFromFunction();
  });
}

} // namespace ktrc::frontend::js
