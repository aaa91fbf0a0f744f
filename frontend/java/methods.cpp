// Compiler: calls of methods.
//
// A method of the program is an IR function. It is inlined instead if it is the library's or takes a
// dissolved row. A virtual call tests for each class that the program instantiates and that overrides the
// method.
#include "frontend/java/compiler.h"
#include "frontend/java/date_setters.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace ktrc::frontend::janino {

Operands Compiler::evaluateAll(std::span<const Node> nodes) {
  Operands values;
  for (const Node &node : nodes)
    values.push_back(evaluate(node));
  return values;
}

static bool isClassName(const Operand &receiver) { return receiver.value == Ref::None && !receiver.row; }

Operand Compiler::callMethod(const Node &node) {
  Operand receiver;
  bool isSuper = node[0].kind == Kind::Super;
  if (isSuper) {
    const Class &owner = *frame->owner;
    receiver = {owner.syntax->superclass.name.empty() ? &java::type("Object") : owner.type.supertypes[0],
                frame->self.value};
  } else if (!node[0].isEmpty()) {
    receiver = qualifier(node[0]);
  } else {
    searchOutward([&](const Class &scope, const Operand &object) {
      if (!java::findMembers(scope.type, node.text).empty() ||
          (scope.syntax->isEnum && node.text == "values"))
        receiver = object;
      return receiver.type != nullptr;
    });
    for (const JavaType *owner : staticImportsOf(node.text))
      if (!receiver.type && !java::findMembers(*owner, node.text).empty())
        receiver = {owner};
    if (!receiver.type)
      fail(fmt::format("ktrc knows no method `{}`", node.text), "unsupported-java-member");
  }
  Operands arguments = evaluateAll(std::span(node.children).subspan(1));
  pointAt(node);
  if (!program.classOf(*receiver.type) && !java::findMembers(*receiver.type, "$" + node.text).empty()) {
    const Local *local = node[0].kind == Kind::Name ? findLocal(node[0].text) : nullptr;
    if (!local || !local->variable || !frame->method || receiver.type != &java::type("Date") ||
        !isOnlyHolder(*local->declaration, frame->method->body))
      fail(fmt::format("ktrc can `{}` only a local Date that nothing else holds yet; copy it first, as in "
                       "`Date copy = new Date(date.getTime());`",
                       node.text),
           "unsupported-java");
    placeOf(node[0]).write(callNamed(receiver, "$" + node.text, arguments));
    return {&java::type("void")};
  }
  if (std::optional<Operand> result = callSpecial(receiver, node.text, arguments))
    return *result;
  return callNamed(receiver, node.text, std::move(arguments), isSuper);
}

bool Compiler::overrides(const JavaType &type, std::string_view name) const {
  return std::ranges::any_of(facts.instantiated, [&](const Class *each) {
    return each->type.isSubtypeOf(type) &&
           std::ranges::any_of(java::findMembers(each->type, name),
                               [&](const java::Member *member) { return program.classOf(*member->owner); });
  });
}

bool Compiler::mayHoldOwnText(const JavaType &type) const {
  const JavaType &object = java::type("Object");
  return !frame->owner->isLibrary() && overrides(object, "toString") &&
         (&type == &object || type.isSubtypeOf(java::type("Collection")) ||
          type.isSubtypeOf(java::type("Map")));
}

/// What the table's classes cannot do, since they never call back into the program.
std::optional<Operand> Compiler::callSpecial(const Operand &receiver, const std::string &name,
                                             Operands &arguments) {
  const JavaType &type = *receiver.type;
  if (const Class *own = program.classOf(type)) {
    if (own->syntax->isEnum && name == "values" && arguments.empty())
      return enumValues(*own);
    if (own->syntax->isEnum && name == "valueOf" && arguments.size() == 1)
      return cast(callNamed(receiver, "$find", {enumValues(*own), arguments[0]}), type);
    return std::nullopt;
  }
  if (type.item && name == "clone" && arguments.empty())
    return type.storage == Type::Binary ? Operand{&type, b.call("java.bytes_copy", {receiver.value})}
                                        : copyOfRow(receiver, lengthOf(receiver));
  if (type.name == "java.util.Collections" && name == "reverseOrder")
    return callNamed({&program.findClass("ktrc.Sorting")->type}, name, arguments);
  if (name == "toString" && arguments.empty() && &type != &java::type("Object") && mayHoldOwnText(type)) {
    checkPresent(receiver, "the receiver of toString");
    return Operand{&java::type("String"), textOf(receiver)};
  }
  if (arguments.empty() || frame->owner->isLibrary())
    return std::nullopt;

  const JavaType &first = *arguments[0].type;
  if (first.storage == Type::Binary && isAmong(name, "arraycopy fill"))
    facts.learn(Trait::StoresIntoBytes);
  if (type.name == "java.util.Arrays" && name == "toString" && first.item && !first.item->isPrimitive() &&
      mayHoldOwnText(java::type("Object")))
    return callNamed({&program.findClass("ktrc.Printing")->type}, name, arguments);
  bool sortsItself = type.isSubtypeOf(java::type("List")) && name == "sort";
  if (sortsItself ||
      (isAmong(type.name, "java.util.Collections java.util.Arrays") && isAmong(name, "sort max min") &&
       !(first.item && first.item->isPrimitive()) &&
       (arguments.size() == 2 || (arguments.size() == 1 && overrides(java::type("Object"), "compareTo"))))) {
    if (sortsItself)
      arguments.insert(arguments.begin(), receiver);
    arguments.resize(std::max<size_t>(arguments.size(), 2), defaultOf(java::type("null")));
    return callNamed({&program.findClass("ktrc.Sorting")->type}, name, arguments);
  }
  if (isAmong(name, "append valueOf print println") && arguments.size() == 1 &&
      (overrides(first, "toString") || mayHoldOwnText(first)))
    arguments[0] = {&java::type("String"), textOf(arguments[0])};

  bool isSorted = type.isSubtypeOf(java::type("SortedMap")) || type.isSubtypeOf(java::type("SortedSet"));
  bool isKey =
      type.isSubtypeOf(java::type("Map")) || type.isSubtypeOf(java::type("Set")) ||
      (type.isSubtypeOf(java::type("Collection")) && isAmong(name, "contains indexOf lastIndexOf remove"));
  if (isKey && program.classOf(first) && overrides(first, isSorted ? "compareTo" : "equals"))
    fail(fmt::format("ktrc's collections do not call the `{}` of {}; use a String or a number as the key",
                     isSorted ? "compareTo" : "equals", simpleName(first)),
         "unsupported-java");
  return std::nullopt;
}

java::Overload Compiler::choose(const JavaType &owner, const std::string &name, const Operands &arguments) {
  std::vector<const JavaType *> types;
  std::string list;
  for (const Operand &argument : arguments) {
    types.push_back(argument.type);
    list += (list.empty() ? "" : ", ") + simpleName(*argument.type);
  }
  java::Overload chosen = java::resolve(java::findMembers(owner, name), types, java::Dialect::Java);
  if (chosen.member)
    return chosen;
  const Class *own = program.classOf(owner);
  std::string what = name == "new" ? fmt::format("constructor {}({})", owner.name, list)
                                   : fmt::format("method {}({}) of {}", name, list, owner.name);
  if (owner.isPrimitive() || &owner == &java::type("Object") || (own && !own->isLibrary()))
    fail("there is no " + what);
  fail("ktrc knows no " + what, "unsupported-java-member");
}

Operand Compiler::callNamed(const Operand &given, const std::string &name, Operands arguments, bool isExact) {
  java::Overload overload = choose(*given.type, name, arguments);
  Operand receiver = given;
  if (receiver.actual && receiver.type == &java::type("Object")) {
    receiver = {given.actual, given.value};
    overload = choose(*receiver.type, name, arguments);
  }
  if (overload.member->isStatic)
    return callExactly(overload, receiver, arguments);
  if (isClassName(receiver))
    fail(fmt::format("`{}` is not static, so it needs an object", name));
  return isExact || receiver.actual ? callExactly(overload, receiver, arguments)
                                    : callVirtual(overload, receiver, arguments);
}

Operands Compiler::convertArguments(java::Overload overload, const Operands &arguments) {
  const std::vector<const JavaType *> &parameters = overload.member->parameters;
  Operands converted;
  for (size_t i = 0; i + overload.packsArguments < parameters.size(); ++i)
    converted.push_back(cast(arguments[i], *parameters[i]));
  if (overload.packsArguments) {
    std::vector<JavaValue> items;
    for (const Operand &each : std::span(arguments).subspan(converted.size()))
      items.push_back(concrete(each));
    converted.push_back({parameters.back(), emitArray(b, *parameters.back()->item, items).value});
  }
  return converted;
}

Operand Compiler::callVirtual(java::Overload overload, const Operand &receiver, const Operands &arguments) {
  const java::Member &declared = *overload.member;
  std::vector<std::pair<const java::Member *, std::string>> overriders;
  for (const Class &each : program.classes)
    if (facts.instantiated.contains(&each) && each.type.isSubtypeOf(*receiver.type))
      for (const java::Member *member : java::findMembers(each.type, declared.name))
        if (member->parameters == declared.parameters && member != &declared && program.syntaxOf(*member))
          overriders.emplace_back(member, each.type.name);
  if (overriders.empty())
    return callExactly(overload, receiver, arguments);

  Operands converted = convertArguments(overload, arguments);
  Ref initial = defaultOf(*declared.result).value;
  Ref result = initial == Ref::None ? initial : b.variable(initial);
  auto deliver = [&](const java::Member *member) {
    Operand value = callExactly({member}, receiver, converted);
    if (result != Ref::None)
      b.set(result, plain(assignable(value, *declared.result)));
  };
  b.block([&](ir::Label done) {
    for (const auto &[member, className] : overriders)
      when(b.call("java.is_instance", {receiver.value, b.string(className)}), [&] {
        deliver(member);
        b.leave(done);
      });
    nested([&] { deliver(&declared); });
  });
  return {declared.result, result == Ref::None ? result : b.get(result)};
}

Operand Compiler::callTable(java::Overload overload, const Operand &receiver, const Operands &arguments) {
  const java::Member &member = *overload.member;
  std::vector<JavaValue> values;
  if (!member.isStatic)
    values.push_back(concrete(receiver));
  for (const Operand &argument : arguments)
    values.push_back(concrete(argument));
  hasActedOutside |= member.owner->name.starts_with("java.io.File") ||
                     member.owner->name.starts_with("java.nio.file") ||
                     isAmong(member.owner->name, "java.io.PrintWriter java.io.PrintStream java.lang.Thread");
  JavaValue result = emitMember(b, overload, values);
  if (result.type->storage == Type::Binary && facts.has(Trait::StoresIntoBytes))
    result.value = b.call("java.bytes_copy", {result.value});
  return {result.type, result.value};
}

Operand Compiler::callExactly(java::Overload overload, const Operand &receiver, const Operands &arguments) {
  const java::Member &member = *overload.member;
  const MethodSyntax *syntax = program.syntaxOf(member);
  if (!syntax)
    return callTable(overload, receiver, arguments);
  Operands all = convertArguments(overload, arguments);
  if (!member.isStatic) {
    checkPresent(receiver, fmt::format("the receiver of {}", member.name));
    all.insert(all.begin(), {member.owner, receiver.value});
  }
  bool isLibrary = program.classOf(*member.owner)->isLibrary();
  if (syntax->modifiers.isNative && isLibrary && host)
    return host->callNative(member, all);
  if (syntax->modifiers.isNative)
    fail(fmt::format("`{}` cannot be called from here", member.name), "unsupported-java");
  if (syntax->body.isEmpty()) {
    throwNew("java.lang.Error",
             b.string(fmt::format("the object's class does not implement {}", member.name)));
    return defaultOf(*member.result);
  }

  bool isRecursive = false;
  for (const Frame *active = frame; active; active = active->caller)
    isRecursive |= active->method == syntax;
  bool takesRow = std::ranges::any_of(all, [](const Operand &each) { return each.row != nullptr; });
  Operand result{member.result};
  if (!isRecursive && (isLibrary || takesRow))
    result = inlineMethod(member, all);
  else
    result.value = invoke(&member, syntax->name, all, *member.result, [&](const Operands &parameters) {
      writeBody(member, parameters, [&](const Operand &value) { b.returnFromFunction(plain(value)); });
    });
  if (!isLibrary)
    markLine();
  return result;
}

Ref Compiler::invoke(const void *key, std::string name, const Operands &arguments, const JavaType &result,
                     FunctionRef<void(const Operands &)> code) {
  std::vector<Ref> values;
  std::vector<Type> types;
  for (const Operand &argument : arguments) {
    values.push_back(plain(argument));
    types.push_back(argument.type->storage);
  }
  hasUsedFields = true;
  auto [entry, isNew] = functions.try_emplace({key, isInSetup});
  if (isNew) {
    entry->second = b.declareFunction(std::move(name), types, result.storage);
    bool wasInFunction = std::exchange(isInFunction, true);
    b.defineFunction(entry->second, [&](const std::vector<Ref> &received) {
      Operands parameters;
      for (size_t i = 0; i < received.size(); ++i)
        parameters.push_back({arguments[i].type, received[i]});
      b.call("stack.check");
      nested([&] { code(parameters); });
    });
    isInFunction = wasInFunction;
    isReachable = true;
  }
  return b.invoke(entry->second, std::move(values));
}

} // namespace ktrc::frontend::janino
