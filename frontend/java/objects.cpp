// Compiler: `new`, constructors and initialisers.
//
// An instance of a program's class is a struct (runtime/script/struct.h). An exception is the table's own
// Throwable under the class's name, so it has no fields, and is made by the constructor that reaches the
// table.
#include "frontend/java/compiler.h"
#include "runtime/script/struct.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend::janino {

static bool isThrowable(const Class &made) { return made.type.isSubtypeOf(java::type("Throwable")); }

const Class &Compiler::localClass(const ClassSyntax &syntax) {
  if (const Class *known = program.findLocalClass(syntax))
    return *known;
  std::vector<Capture> captures;
  for (const Local &local : frame->locals) {
    bool isHidden =
        std::ranges::any_of(syntax.fields, [&](const FieldSyntax &f) { return f.node.text == local.name; });
    if (!isHidden && frame->owner->source->mentions(local.name, syntax.offset, syntax.end))
      captures.push_back({local.name, local.fixed.type});
  }
  if (frame->self.type)
    captures.push_back({std::string(outerField), &frame->owner->type});
  facts.isRevised = true;
  return program.addLocalClass(syntax, *frame->owner, captures);
}

static bool isEnumConstant(const ClassField &field) {
  return field.declaration && (*field.declaration)[0].kind == Kind::New &&
         !(*field.declaration)[0].text.empty();
}

Operand Compiler::enumValues(const Class &owner) {
  std::vector<JavaValue> constants;
  for (const ClassField &field : owner.fields)
    if (isEnumConstant(field))
      constants.push_back(concrete(staticPlace(field).read()));
  JavaValue array = emitArray(b, owner.type, constants);
  return {array.type, array.value};
}

Operand Compiler::newObject(const Node &node) {
  const JavaType &type = node.body ? localClass(*node.body).type : typeOf(node.type);
  Operands arguments = evaluateAll(node.children);
  pointAt(node);
  const Class *made = program.classOf(type);
  if (!made)
    return callTable(choose(type, "new", arguments), {}, arguments);
  if ((made->isLibrary() && !frame->owner->isLibrary()) || made->isStep || made->syntax->modifiers.isAbstract)
    fail(fmt::format("a {} cannot be made with `new`", simpleName(type)));
  facts.isRevised |= facts.instantiated.insert(made).second;

  if (isThrowable(*made)) {
    if (!made->instanceFields().empty())
      fail("ktrc cannot give fields to an exception", "unsupported-java");
    Ref base = construct(*made, b.null(Type::Object), arguments);
    return {&type,
            b.call("java.throwable", {b.string(type.name), b.callAs(Type::String, "java.message", {base}),
                                      b.call("java.cause", {base})})};
  }
  Operand object{&type, allocate(*made)};
  if (made->syntax->isEnum) {
    auto ordinal = std::ranges::find(made->fields, node.text, &ClassField::name) - made->fields.begin();
    findField(object, "$name")->write({&java::type("String"), b.string(node.text)});
    findField(object, "$ordinal")->write({&java::type("int"), b.integer(ordinal)});
  }
  construct(*made, object.value, arguments);
  markLine();
  return object;
}

Ref Compiler::allocate(const Class &made) {
  std::string layout;
  std::vector<Ref> values;
  for (const ClassField *field : made.instanceFields()) {
    layout += layoutLetter(field->type->storage);
    Operand value;
    if (field->declaration)
      value = defaultOf(*field->type);
    else if (field->name != outerField)
      value = evaluateAs({Kind::Name, position.offset, field->name}, *field->type);
    else
      searchOutward([&](const Class &scope, const Operand &object) {
        value = object;
        return scope.type.isSubtypeOf(*field->type);
      });
    if (value.value == Ref::None && !value.row)
      fail(fmt::format("{} is not static, so only a {} can make one", simpleName(made.type),
                       simpleName(*field->type)));
    values.push_back(plain(value));
  }
  values.insert(values.begin(), {b.string(made.type.name), b.string(layout)});
  return b.call("struct.new", std::move(values));
}

Ref Compiler::constructBase(const Class &made, Ref object, const Operands &arguments) {
  if (made.superclass)
    return construct(*made.superclass, object, arguments);
  const JavaType &base = isThrowable(made) ? *made.type.supertypes[0] : java::type("Object");
  java::Overload overload = choose(base, "new", arguments);
  return isThrowable(made) ? callTable(overload, {}, arguments).value : object;
}

Ref Compiler::construct(const Class &made, Ref object, const Operands &arguments) {
  bool isImplicit = java::findMembers(made.type, "new").empty();
  java::Overload overload;
  Operands all;
  if (isImplicit && (arguments.empty() || made.syntax->name.empty())) {
    all = arguments;
  } else {
    overload = choose(made.type, "new", arguments);
    all = convertArguments(overload, arguments);
  }
  all.insert(all.begin(), {&made.type, object});
  const MethodSyntax *syntax = overload.member ? program.syntaxOf(*overload.member) : nullptr;
  const void *key = syntax ? static_cast<const void *>(syntax) : &made;

  return invoke(key, "new", all, made.type, [&](const Operands &parameters) {
    Frame entered{&made, parameters[0], syntax, &java::type("void")};
    entered.returning = [&](const Operand &) { b.returnFromFunction(entered.self.value); };
    within(entered, [&] {
      Operands passed(parameters.begin() + 1, parameters.end());
      std::span<const Node> statements;
      bool delegates = false;
      if (syntax) {
        for (size_t i = 0; i < passed.size(); ++i)
          declare(syntax->parameters[i], passed[i]);
        passed.clear();
        statements = syntax->body.children;
        if (!statements.empty() && statements[0].kind == Kind::Call &&
            isAmong(statements[0].text, "this super")) {
          delegates = statements[0].text == "this";
          passed = evaluateAll(std::span(statements[0].children).subspan(1));
          statements = statements.subspan(1);
        }
      }
      Ref &self = entered.self.value;
      self = delegates ? construct(made, self, passed) : constructBase(made, self, passed);
      if (!delegates) {
        Frame initialiser{&made, entered.self};
        within(initialiser, [&] { runInitialisers(made, false); });
      }
      runAll(statements);
      b.returnFromFunction(self);
    });
  });
}

void Compiler::runInitialisers(const Class &owner, bool areStatic) {
  for (const auto &[modifiers, node] : owner.syntax->fields) {
    if (modifiers.isStatic != areStatic || (owner.isLibrary() && modifiers.isFinal))
      continue;
    if (node.kind == Kind::Block) {
      run(node);
    } else if (!node[0].isEmpty()) {
      pointAt(node);
      markLine();
      Place place = placeOf(*owner.findField(node.text), frame->self);
      place.write(evaluateAs(node[0], *place.type));
    }
  }
}

} // namespace ktrc::frontend::janino
