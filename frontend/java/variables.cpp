// Compiler: variables, fields, and what a name means.
#include "frontend/java/compiler.h"
#include "frontend/java/date_setters.h"
#include "runtime/base/context.h"
#include "runtime/base/error.h"

#include <algorithm>

namespace ktrc::frontend::janino {

Variable Compiler::makeVariable(Ref initial) { return {b.variable(initial), initial, depth}; }

Ref Compiler::read(const Variable &variable) {
  return variable.known == Ref::None ? b.get(variable.cell) : variable.known;
}

void Compiler::write(Variable &variable, Ref value) {
  b.set(variable.cell, value);
  variable.known = depth == variable.depth ? value : Ref::None;
}

void Compiler::nested(Code code) {
  ++depth;
  if (code)
    code();
  --depth;
}

void Compiler::when(Ref test, Code then, Code otherwise) {
  if (std::optional<Value> known = b.constantValue(test)) {
    if (Code live = !known->isNull() && known->integer ? then : otherwise)
      live();
    return;
  }
  bool wasReachable = isReachable, goesOn = false;
  auto branch = [&](Code code) {
    isReachable = wasReachable;
    nested(code);
    goesOn |= isReachable;
  };
  b.when(test, [&] { branch(then); }, [&] { branch(otherwise); });
  isReachable = goesOn;
}

Ref Compiler::call(std::string_view name, std::vector<Ref> arguments) {
  const Builtin *builtin = findBuiltin(name);
  std::vector<Value> values;
  for (Ref argument : arguments)
    if (std::optional<Value> value = b.constantValue(argument))
      values.push_back(*value);
  if (builtin && builtin->effect == Effect::Pure && builtin->result != Type::Any &&
      values.size() == arguments.size())
    try {
      Context context;
      Value result;
      builtin->function(context, values.data(), static_cast<uint32_t>(values.size()), result);
      return b.constant(builtin->result, result);
    } catch (const Error &) {
      // It is to fail when it runs.
    }
  return b.call(name, std::move(arguments));
}

std::optional<int64_t> Compiler::constantInteger(Ref value) const {
  std::optional<Value> known = b.constantValue(value);
  return known && !known->isNull() ? std::optional(known->integer) : std::nullopt;
}

void Compiler::declare(const Node &declaration, Operand value, bool isAssigned) {
  const Source &source = *frame->owner->source;
  isAssigned |= source.assigns(declaration.text, declaration.offset,
                               frame->method ? frame->method->body.end : source.text.size());
  isAssigned |= value.type->storage == Type::Date && frame->method &&
                callsSetter(frame->method->body, declaration.text);
  Local local{&declaration, declaration.text, value};
  if (std::shared_ptr<DissolvedRow> row = holdRow(declaration, value, isAssigned))
    local.fixed = {value.type, Ref::None, nullptr, row};
  else if (isAssigned)
    local = {&declaration, declaration.text, {value.type}, makeVariable(plain(value))};
  else if (value.row)
    local.fixed = {value.type, plain(value)};
  frame->locals.push_back(std::move(local));
}

Compiler::Local *Compiler::findLocal(std::string_view name) {
  auto found = std::ranges::find(frame->locals.rbegin(), frame->locals.rend(), name, &Local::name);
  return found == frame->locals.rend() ? nullptr : &*found;
}

void Compiler::forgetValuesAssignedIn(const Node &loop) {
  for (Local &local : frame->locals) {
    bool isAssigned = frame->owner->source->assigns(local.name, loop.offset, loop.end) ||
                      (local.fixed.type->storage == Type::Date && callsSetter(loop, local.name));
    if (local.variable && isAssigned)
      local.variable->known = Ref::None;
    if (DissolvedRow *row = local.fixed.row.get()) {
      for (Variable &field : row->fields)
        field.known = Ref::None;
      if (isAssigned)
        row->isPresent.known = row->length.known = Ref::None;
    }
  }
}

Compiler::Place Compiler::placeOf(Local &local) {
  const JavaType *type = local.fixed.type;
  return {type,
          [=, this, &local] { return local.variable ? Operand{type, read(*local.variable)} : local.fixed; },
          [this, &local](const Operand &value) {
            if (local.fixed.row)
              assignRow(local.fixed.row, value);
            else
              write(local.variable.value(), plain(value));
          }};
}

/// Whether no method can change an object of the class, so that threads may share it.
static bool isImmutable(const JavaType &type) {
  return type.storage == Type::Object ? isAmong(type.name, "java.util.regex.Pattern com.google.gson.Gson")
                                      : type.storage != Type::Binary;
}

Variable &Compiler::variableOf(const ClassField &field) {
  auto [entry, isNew] = staticFields.try_emplace(&field);
  if (isNew) {
    Ref initial = defaultOf(*field.type).value;
    entry->second = {b.state([&] { return initial; }),
                     facts.changingFields.contains(&field) ? Ref::None : initial};
    const Class *own = program.classOf(*field.type);
    if (!isImmutable(*field.type) && !(own && own->syntax->isEnum && own->instanceFields().size() == 2))
      sharedObjects.push_back(entry->second.cell);
  }
  return entry->second;
}

std::optional<Value> Compiler::knownValue(const ClassField &field) {
  Ref known = variableOf(field).known;
  return known == Ref::None ? std::nullopt : b.constantValue(known);
}

Compiler::Place Compiler::staticPlace(const ClassField &field) {
  const Node &initial = (*field.declaration)[0];
  bool isAlias = field.modifiers.isFinal && (field.owner->isLibrary() || initial.kind == Kind::Literal);
  auto reader = [=, this, &field, &initial] {
    Operand value{field.type};
    if (isAlias) {
      Frame entered{field.owner};
      within(entered, [&] { value = evaluateAs(initial, *field.type); });
      return value;
    }
    hasUsedFields = true;
    const Variable &variable = variableOf(field);
    value.value = isInSetup && isInFunction ? b.get(variable.cell) : read(variable);
    return value;
  };
  auto writer = [=, this, &field](const Operand &value) {
    if (isAlias && field.owner->isLibrary())
      fail(fmt::format("ktrc cannot change `{}`; the step's fields are those that its settings list",
                       field.name),
           "unsupported-java");
    hasUsedFields = true;
    Variable &variable = variableOf(field);
    Ref stored = plain(value);
    b.set(variable.cell, stored);
    if (!isInSetup && !firstChange && !field.name.starts_with('$'))
      firstChange = {position, field.name};
    if (isInFunction || depth != setupDepth)
      facts.isRevised |= facts.changingFields.insert(&field).second;
    variable.known = b.constantValue(stored) && !facts.changingFields.contains(&field) ? stored : Ref::None;
  };
  return {field.type, reader, writer};
}

Compiler::Place Compiler::placeOf(const ClassField &field, const Operand &object) {
  if (field.modifiers.isStatic)
    return staticPlace(field);
  if (object.value == Ref::None)
    fail(fmt::format("`{}` is not static, so it needs an object", field.name));
  Ref index = b.integer(static_cast<int64_t>(field.index));
  checkPresent(object, fmt::format("the owner of {}", field.name));
  return {field.type,
          [=, this, &field] {
            return Operand{field.type, b.callAs(field.type->storage, "struct.get", {object.value, index})};
          },
          [=, this](const Operand &value) { b.call("struct.set", {object.value, index, plain(value)}); }};
}

std::optional<Compiler::Place> Compiler::findField(const Operand &object, const std::string &name) {
  auto constant = [&](Operand value) {
    return Place{value.type, [=] { return value; },
                 [=, this](const Operand &) { fail(fmt::format("`{}` cannot be assigned", name)); }};
  };
  if (object.type->item && name == "length")
    return constant({&java::type("int"), lengthOf(object)});
  if (const Class *owner = program.classOf(*object.type))
    if (const ClassField *field = owner->findField(name))
      return placeOf(*field, object);
  if (object.type == &java::type("String") && name == "CASE_INSENSITIVE_ORDER")
    return constant(callNamed({&program.findClass("ktrc.Sorting")->type}, "ignoringCase", {}));
  for (const java::Member *member : java::findMembers(*object.type, name))
    if (member->kind == java::Member::Kind::Field)
      return constant(callTable({member}, object, {}));
  return std::nullopt;
}

void Compiler::searchOutward(FunctionRef<bool(const Class &, const Operand &)> visit) {
  Operand object = frame->self;
  for (const Class *scope = frame->owner; scope; scope = scope->outer) {
    object.type = &scope->type;
    if (visit(*scope, object))
      return;
    const ClassField *link = scope->findField(outerField);
    bool isLinked = link && link->owner == scope && object.value != Ref::None;
    object = isLinked ? placeOf(*link, object).read() : Operand();
  }
}

std::vector<const JavaType *> Compiler::staticImportsOf(std::string_view name) const {
  std::vector<const JavaType *> owners;
  for (const Import &import : frame->owner->source->imports) {
    size_t dot = import.name.rfind('.');
    std::string_view last = std::string_view(import.name).substr(dot + 1);
    if (import.isStatic && (last == "*" || last == name))
      if (const JavaType *owner = program.findType(import.name.substr(0, dot), *frame->owner))
        owners.push_back(owner);
  }
  return owners;
}

std::optional<Compiler::Place> Compiler::findVariable(const std::string &name) {
  if (Local *local = findLocal(name))
    return placeOf(*local);
  std::optional<Place> found;
  searchOutward(
      [&](const Class &, const Operand &object) { return (found = findField(object, name)).has_value(); });
  for (const JavaType *owner : staticImportsOf(name))
    if (!found)
      found = findField({owner}, name);
  return found;
}

Operand Compiler::qualifier(const Node &node) {
  std::vector<const Node *> parts = {&node};
  while (parts.back()->kind == Kind::Select)
    parts.push_back(&(*parts.back())[0]);
  const Node &root = *parts.back();
  if (root.kind != Kind::Name || findVariable(root.text))
    return evaluate(node);

  std::string name, className;
  bool startsWithClass = false;
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    name += (name.empty() ? "" : ".") + (*part)->text;
    if (const JavaType *type = program.findType(name, *frame->owner)) {
      if (*part == &node)
        return {type};
      startsWithClass = true;
    }
    if (char first = (*part)->text[0]; className.empty() && first >= 'A' && first <= 'Z')
      className = name;
  }
  // A name in capitals alone is more likely a misspelt field.
  if (startsWithClass || std::ranges::none_of(className, [](char c) { return c >= 'a' && c <= 'z'; }))
    return evaluate(node);
  program.refuseClass(className, {frame->owner->source, root.offset});
}

Compiler::Place Compiler::placeOf(const Node &node) {
  if (node.kind == Kind::Index) {
    Operand array = evaluate(node[0]);
    Ref index = evaluateAs(node[1], java::type("int")).value;
    if (!array.type->item)
      fail(fmt::format("a {} is not an array", simpleName(*array.type)));
    return itemPlace(array, index);
  }
  if (node.kind == Kind::Select) {
    Operand object = qualifier(node[0]);
    pointAt(node);
    if (std::optional<Place> field = findField(object, node.text))
      return *field;
    fail(fmt::format("ktrc knows no field `{}` of {}", node.text, object.type->name));
  }
  pointAt(node);
  if (node.kind != Kind::Name)
    fail("only a variable, a field or an item of an array can be assigned");
  if (std::optional<Place> variable = findVariable(node.text))
    return *variable;
  std::vector<std::string> names;
  for (const Local &local : frame->locals)
    names.push_back(local.name);
  for (const ClassField &field : frame->owner->fields)
    names.push_back(field.name);
  if (!host)
    for (const Field &field : b.row.fields)
      names.push_back(field.meta.name);
  fail(fmt::format("there is no variable or field `{}`{}", node.text, didYouMean(node.text, names)),
       host ? "java-error" : "unknown-field");
}

} // namespace ktrc::frontend::janino
