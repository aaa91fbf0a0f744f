// The classes that a step's sources declare, with the types of their members, and the look-up of type names.
//
// Besides the user's classes there are those of the library (library.cpp), which is written in Java too. Its
// `native` classes are handles: a value of one is a number, which is a constant wherever possible.
#pragma once

#include "frontend/java/syntax.h"
#include "runtime/java/table.h"

#include <deque>

namespace ktrc::frontend::janino {

using java::JavaType;

struct Class;

struct ClassField {
  std::string name;
  const JavaType *type;
  const Class *owner;
  Modifiers modifiers;
  /// Null for a captured variable.
  const Node *declaration = nullptr;
  /// In the struct that an instance is.
  size_t index = 0;
};

struct Class {
  bool isLibrary() const { return !source->setting; }
  /// Its own or an inherited one.
  const ClassField *findField(std::string_view name) const;
  /// Inherited ones first.
  std::vector<const ClassField *> instanceFields() const;

  JavaType type;
  const ClassSyntax *syntax;
  const Source *source;
  const Class *outer = nullptr;
  /// Those of the supertypes that are not in the table.
  const Class *superclass = nullptr;
  std::vector<const Class *> bases;
  /// The step itself has one instance, so all its members count as static.
  bool isStep = false;
  std::deque<ClassField> fields;
  /// In the order of `type.members`.
  std::vector<const MethodSyntax *> methods;
};

/// A variable that a local or anonymous class copies into its instances.
struct Capture {
  std::string name;
  const JavaType *type;
};

/// The field by which an inner class reaches the instance around it.
constexpr std::string_view outerField = "this$0";
std::string_view librarySource();

class Program {
public:
  Program();
  Program(const Program &) = delete;

  /// Add all classes, and then call `resolve`.
  const Class &addClass(const std::string &name, const Setting &code, bool isStep);
  /// An empty class, in which its source's expression is evaluated.
  const Class &addExpression(const Setting &code, std::string text);
  void resolve();
  /// Null if it has not been added.
  const Class *findLocalClass(const ClassSyntax &syntax) const;
  const Class &addLocalClass(const ClassSyntax &syntax, const Class &outer,
                             const std::vector<Capture> &captures);

  /// The name may be qualified. Null if there is no such type.
  const JavaType *findType(std::string_view name, const Class &scope) const;
  const JavaType &typeOf(const TypeName &name, const Class &scope) const;
  [[noreturn]] void refuseClass(std::string_view name, Position position) const;
  /// Null for a type of the table.
  const Class *classOf(const JavaType &type) const;
  const MethodSyntax *syntaxOf(const java::Member &member) const;
  /// Takes a full name.
  const Class *findClass(std::string_view name) const;

  std::deque<Class> classes;

private:
  Class &declare(const ClassSyntax &syntax, const Source &source, const Class *outer, std::string name);
  const JavaType *findQualified(std::string_view name) const;
  const JavaType *findSimple(std::string_view name, const Class &scope) const;
  void resolveSupertypes(Class &declared);
  void resolveMembers(Class &declared);

  std::deque<Source> sources;
  size_t resolvedCount = 0;
};

/// Without its package.
std::string simpleName(const JavaType &type);

} // namespace ktrc::frontend::janino
