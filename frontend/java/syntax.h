// The syntax tree of Java source. Type arguments, annotations and `throws` are parsed and dropped.
#pragma once

#include "frontend/java/lexer.h"
#include "frontend/source/setting.h"

#include <memory>
#include <optional>

namespace ktrc::frontend::janino {

struct ClassSyntax;

struct TypeName {
  /// Perhaps qualified.
  std::string name;
  int dimensions = 0;
  size_t offset = 0;
};

/// The comments list a node's children. A part that is left out is an Empty node.
enum class Kind : uint8_t {
  Empty,
  Literal,
  Name,
  This, // `type` is that of `Outer.this`
  Super,
  Select,       // object; `text` is the field
  Index,        // array, index
  Call,         // receiver, arguments...; `text` is the method, or "this" or "super"
  New,          // arguments...; `body` if the class is anonymous
  NewArray,     // lengths...
  ArrayLiteral, // items...
  ClassLiteral,
  Unary,       // operand
  Increment,   // place; `text` is "+" or "-"
  Binary,      // left, right
  Assign,      // place, value; `text` is the operator before the `=`
  Conditional, // condition, then, otherwise
  Cast,        // operand
  InstanceOf,  // operand

  Block,    // statements...
  Sequence, // statements..., which have no scope of their own
  Declare,  // initial value
  LocalClass,
  If,       // condition, then, otherwise
  Loop,     // condition, body, update; `isPostfix` in a do-while
  ForEach,  // Declare, items, body
  Switch,   // value, Case...
  Case,     // label, statements...
  Labelled, // statement
  Break,
  Continue,
  Return, // value
  Throw,  // value
  Try,    // body, finally, Catch...
  Catch,  // body, an Empty with each type; `text` is the variable
};

struct Node {
  Kind kind = Kind::Empty;
  size_t offset = 0;
  std::string text;
  std::vector<Node> children;
  TypeName type;
  /// Of a statement.
  size_t end = 0;
  /// Of a Literal.
  TokenKind token = TokenKind::End;
  bool isPostfix = false;
  std::shared_ptr<ClassSyntax> body;

  bool isEmpty() const { return kind == Kind::Empty; }
  const Node &operator[](size_t child) const { return children[child]; }
};

struct Modifiers {
  bool isStatic = false;
  bool isFinal = false;
  bool isNative = false;
  bool isAbstract = false;
};

struct MethodSyntax {
  /// "new" for a constructor.
  std::string name;
  size_t offset = 0;
  Modifiers modifiers;
  TypeName result;
  /// Declare nodes.
  std::vector<Node> parameters;
  bool isVariadic = false;
  Node body;
  /// Whether it returns anywhere but in its last statement.
  bool returnsEarly = false;
};

/// A field, as a Declare node, or an initialiser, as a Block.
struct FieldSyntax {
  Modifiers modifiers;
  Node node;
};

struct ClassSyntax {
  std::string name;
  size_t offset = 0;
  size_t end = 0;
  Modifiers modifiers;
  bool isEnum = false;
  /// Empty if it extends nothing.
  TypeName superclass;
  std::vector<TypeName> interfaces;
  std::vector<FieldSyntax> fields;
  std::vector<MethodSyntax> methods;
  std::vector<std::shared_ptr<ClassSyntax>> classes;
};

struct Import {
  /// Perhaps ending in `.*`.
  std::string name;
  bool isStatic = false;
};

struct Source {
  struct Mention {
    std::string name;
    size_t offset;
  };

  /// Whether a variable of this name is used, or assigned to, between the offsets.
  bool mentions(std::string_view variable, size_t from, size_t to) const;
  bool assigns(std::string_view variable, size_t from, size_t to) const;
  size_t lineOf(size_t offset) const;

  /// Of the class, or empty for an expression.
  std::string name;
  std::string text;
  /// None for the compiler's own library.
  std::optional<Setting> setting;

  std::vector<Import> imports;
  std::vector<Mention> names;
  std::vector<Mention> assignments;
  ClassSyntax body;
  Node expression;
};

/// Each takes imports, and then fills `body` or `expression`.
void parseClassBody(Source &source);
void parseExpression(Source &source);
/// For the class of a step. See row_loop.cpp.
void makeRowLoopResumable(Source &source);

} // namespace ktrc::frontend::janino
