#include "frontend/java/program.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend::janino {

/// What Kettle imports into every class.
static constexpr std::string_view kettlePackages[] = {
    "org.pentaho.di.trans.steps.userdefinedjavaclass.*", "org.pentaho.di.trans.step.*",
    "org.pentaho.di.core.row.*", "org.pentaho.di.core.*", "org.pentaho.di.core.exception.*"};

std::string simpleName(const JavaType &type) { return type.name.substr(type.name.rfind('.') + 1); }

const ClassField *Class::findField(std::string_view name) const {
  for (const ClassField &field : fields)
    if (field.name == name)
      return &field;
  for (const Class *base : bases)
    if (const ClassField *inherited = base->findField(name))
      return inherited;
  return nullptr;
}

std::vector<const ClassField *> Class::instanceFields() const {
  std::vector<const ClassField *> all;
  if (superclass)
    all = superclass->instanceFields();
  for (const ClassField &field : fields)
    if (!field.modifiers.isStatic)
      all.push_back(&field);
  return all;
}

Program::Program() {
  Source &library = sources.emplace_back();
  library.text = librarySource();
  parseClassBody(library);
  for (const std::shared_ptr<ClassSyntax> &syntax : library.body.classes)
    declare(*syntax, library, nullptr, syntax->name);
}

Class &Program::declare(const ClassSyntax &syntax, const Source &source, const Class *outer,
                        std::string name) {
  Class &declared = classes.emplace_back();
  declared.type.name = name;
  declared.type.storage = syntax.modifiers.isNative ? Type::Integer : Type::Object;
  declared.syntax = &syntax;
  declared.source = &source;
  declared.outer = outer;
  for (const std::shared_ptr<ClassSyntax> &nested : syntax.classes)
    declare(*nested, source, &declared, name + '.' + nested->name);
  return declared;
}

const Class &Program::addClass(const std::string &name, const Setting &code, bool isStep) {
  Source &source = sources.emplace_back(Source{name, code.text(), code});
  parseClassBody(source);
  for (std::string_view package : kettlePackages)
    source.imports.push_back({std::string(package)});
  if (isStep) {
    source.body.superclass.name = "org.pentaho.di.trans.steps.userdefinedjavaclass.TransformClassBase";
    makeRowLoopResumable(source);
  }
  Class &declared = declare(source.body, source, nullptr, name);
  declared.isStep = isStep;
  return declared;
}

const Class &Program::addExpression(const Setting &code, std::string text) {
  Source &source = sources.emplace_back(Source{"", std::move(text), code});
  parseExpression(source);
  return declare(source.body, source, nullptr, fmt::format("Expression{}", sources.size() - 1));
}

const Class *Program::findLocalClass(const ClassSyntax &syntax) const {
  auto found = std::ranges::find(classes, &syntax, &Class::syntax);
  return found == classes.end() ? nullptr : &*found;
}

const Class &Program::addLocalClass(const ClassSyntax &syntax, const Class &outer,
                                    const std::vector<Capture> &captures) {
  std::string name =
      outer.type.name + '.' + (syntax.name.empty() ? std::to_string(syntax.offset) : syntax.name);
  if (findClass(name))
    throw CompileError{
        {outer.source, syntax.offset}, "two local classes share this name", "unsupported-java"};
  Class &declared = declare(syntax, *outer.source, &outer, name);
  for (const Capture &capture : captures)
    declared.fields.push_back({capture.name, capture.type, &declared});
  resolve();
  return declared;
}

void Program::resolve() {
  for (size_t i = resolvedCount; i < classes.size(); ++i)
    resolveSupertypes(classes[i]);
  for (size_t i = resolvedCount; i < classes.size(); ++i)
    resolveMembers(classes[i]);
  for (; resolvedCount < classes.size(); ++resolvedCount) {
    Class &each = classes[resolvedCount];
    size_t index = each.superclass ? each.superclass->instanceFields().size() : 0;
    for (ClassField &field : each.fields)
      if (!field.modifiers.isStatic)
        field.index = index++;
  }
}

void Program::resolveSupertypes(Class &declared) {
  auto add = [&](const TypeName &name) -> const JavaType & {
    const JavaType &base = typeOf(name, declared);
    if (base.isSubtypeOf(declared.type))
      throw CompileError{{declared.source, name.offset}, "a class cannot inherit from itself"};
    declared.type.supertypes.push_back(&base);
    if (const Class *own = classOf(base))
      declared.bases.push_back(own);
    return base;
  };
  if (const TypeName &name = declared.syntax->superclass; !name.name.empty()) {
    const JavaType &base = add(name);
    declared.superclass = classOf(base);
    bool isInterface = java::findMembers(base, "new").empty();
    if (base.storage != Type::Object ||
        (!declared.superclass && !isInterface && &base != &java::type("Object") &&
         !base.isSubtypeOf(java::type("Throwable"))))
      throw CompileError{{declared.source, name.offset},
                         fmt::format("ktrc cannot extend the built-in class {}", base.name),
                         "unsupported-java"};
  }
  for (const TypeName &name : declared.syntax->interfaces)
    add(name);
}

void Program::resolveMembers(Class &declared) {
  const ClassSyntax &syntax = *declared.syntax;
  for (auto &[given, node] : syntax.fields)
    if (node.kind == Kind::Declare) {
      Modifiers modifiers = given;
      modifiers.isStatic |= declared.isStep;
      declared.fields.push_back({node.text, &typeOf(node.type, declared), &declared, modifiers, &node});
    }
  const Class *outer = declared.outer;
  bool isInner = outer && !outer->isStep && !syntax.modifiers.isStatic &&
                 std::ranges::count(outer->syntax->classes, &syntax, &std::shared_ptr<ClassSyntax>::get) > 0;
  if (isInner)
    declared.fields.push_back({std::string(outerField), &outer->type, &declared});

  for (const MethodSyntax &method : syntax.methods) {
    bool isConstructor = method.name == "new";
    java::Member member{.owner = &declared.type,
                        .name = method.name,
                        .kind = isConstructor ? java::Member::Kind::Constructor : java::Member::Kind::Method,
                        .isStatic = isConstructor || method.modifiers.isStatic || declared.isStep,
                        .isVariadic = method.isVariadic,
                        .result = isConstructor ? &declared.type : &typeOf(method.result, declared)};
    for (const Node &parameter : method.parameters)
      member.parameters.push_back(&typeOf(parameter.type, declared));
    declared.type.members.push_back(std::move(member));
    declared.methods.push_back(&method);
  }
}

const Class *Program::findClass(std::string_view name) const {
  auto found = std::ranges::find_if(classes, [&](const Class &each) { return each.type.name == name; });
  return found == classes.end() ? nullptr : &*found;
}

const Class *Program::classOf(const JavaType &type) const {
  auto found = std::ranges::find_if(classes, [&](const Class &each) { return &each.type == &type; });
  return found == classes.end() ? nullptr : &*found;
}

const MethodSyntax *Program::syntaxOf(const java::Member &member) const {
  const Class *owner = classOf(*member.owner);
  return owner ? owner->methods[&member - owner->type.members.data()] : nullptr;
}

const JavaType *Program::findQualified(std::string_view name) const {
  const Class *own = findClass(name);
  return own ? &own->type : java::findType(name);
}

const JavaType *Program::findSimple(std::string_view name, const Class &scope) const {
  std::string suffix = '.' + std::string(name);
  for (const Class *around = &scope; around; around = around->outer)
    for (const Class *owner = around; owner; owner = owner->superclass)
      if (const Class *nested = findClass(owner->type.name + suffix))
        return &nested->type;
  for (const Import &import : scope.source->imports)
    if (import.name.ends_with(suffix))
      return findQualified(import.name);
  if (const JavaType *found = findQualified(name))
    return found;
  for (const Import &import : scope.source->imports)
    if (import.name.ends_with(".*"))
      if (const JavaType *found = findQualified(import.name.substr(0, import.name.size() - 2) + suffix))
        return found;
  return findQualified("java.lang" + suffix);
}

const JavaType *Program::findType(std::string_view name, const Class &scope) const {
  size_t dot = name.find('.');
  const JavaType *first = findSimple(name.substr(0, dot), scope);
  if (dot == name.npos)
    return first;
  return findQualified(first ? first->name + std::string(name.substr(dot)) : std::string(name));
}

const JavaType &Program::typeOf(const TypeName &name, const Class &scope) const {
  const JavaType *found = findType(name.name, scope);
  if (!found)
    refuseClass(name.name, {scope.source, name.offset});
  for (int i = 0; i < name.dimensions; ++i)
    found = &java::arrayOf(*found);
  return *found;
}

void Program::refuseClass(std::string_view name, Position position) const {
  std::string full(name), suffix = '.' + full;
  for (const Import &import : position.source->imports)
    if (import.name.ends_with(suffix))
      full = import.name;
  bool mayBeInJar = std::ranges::any_of(position.source->imports, [](const Import &import) {
    return import.name.ends_with(".*") && !import.name.starts_with("org.pentaho.") &&
           !import.name.starts_with("java.");
  });
  if (full == name && !mayBeInJar)
    for (const JavaType *known : java::allClasses())
      if (known->name.ends_with(suffix))
        throw CompileError{position, fmt::format("`{}` is not imported; write `{}`", name, known->name)};
  throw CompileError{
      position,
      fmt::format("the class `{}` is not built into ktrc; give its jar with --classpath, or use "
                  "--jvm for a class of the JDK",
                  full),
      "unsupported-java-class"};
}

} // namespace ktrc::frontend::janino
