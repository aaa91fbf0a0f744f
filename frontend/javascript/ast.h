// The syntax tree of a script. One node type serves all kinds; each kind lists its children.
#pragma once

#include "runtime/base/function_ref.h"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace ktrc::frontend::js {

/// A child marked `?` is an Empty node when it is absent.
enum class Syntax : uint8_t {
  Empty,

  Number,      // `number`
  String,      // `text`
  Regex,       // `text` is the pattern; a String of flags
  Keyword,     // `text` is null, true, false or this
  Name,        // `text`
  Array,       // element?...
  Object,      // Property...
  Property,    // `text` is the key; value
  Accessor,    // `text` is the key of a getter or setter; Function
  Function,    // `text` is the name, if any; List of Names, Block
  Member,      // object, key; `a.b` has a String as its key
  Call,        // callee, argument...
  New,         // constructor, argument...
  Unary,       // `text` is the operator; operand
  Prefix,      // `text` is ++ or --; target
  Postfix,     // likewise
  Binary,      // `text` is the operator, which may be a comma; left, right
  Logical,     // `text` is && or ||; left, right
  Assign,      // `text` is the operator without its `=`; target, value
  Conditional, // test, then, otherwise
  List,        // any

  Expression,  // expression
  Variables,   // `text` is var, let or const; Declarator...
  Declarator,  // a Name, or an Array or Object pattern; value?
  Declaration, // a function statement: Function
  Block,       // statement...
  If,          // test, then, otherwise?
  For,         // start?, test?, update?, body; `while` is this too
  DoWhile,     // body, test
  ForIn,       // Variables or a target, object, body
  ForEach,     // likewise
  Switch,      // value, Case...
  Case,        // test?, statement...
  Labelled,    // `text`; statement
  Break,       // `text` is the label, if any
  Continue,    // likewise
  Return,      // value?
  Throw,       // value
  Try,         // Block, finally?, Catch...
  Catch,       // `text` is the variable; guard?, Block
  With,        // object, body
};

struct Node {
  Syntax kind = Syntax::Empty;
  /// The bytes of the source that it spans.
  uint32_t begin = 0;
  uint32_t end = 0;
  /// From 1.
  uint32_t line = 0;
  std::string text;
  double number = 0;
  std::vector<Node> children;

  const Node &operator[](size_t index) const { return children[index]; }
  bool isPresent() const { return kind != Syntax::Empty; }
  bool isName(std::string_view name) const { return kind == Syntax::Name && text == name; }
};

/// Visits the node and, where `visit` returns true, its children.
void walk(const Node &node, FunctionRef<bool(const Node &)> visit);

struct SyntaxError {
  uint32_t offset;
  std::string message;
  /// The script may be right, but is beyond what ktrc reads.
  bool isUnsupported = false;
  /// It is E4X, which the engine reads by itself.
  bool isXml = false;
};

/// Reads Rhino 1.7R3's dialect: ES5 with `for each`, `let`, `const`, destructuring and guarded `catch`.
/// Gives a Block. Throws SyntaxError.
Node parse(std::string_view source);

} // namespace ktrc::frontend::js
