// A recursive-descent parser of Java. Shared by the files that implement it.
#pragma once

#include "frontend/java/syntax.h"

namespace ktrc::frontend::janino {

class Parser {
public:
  explicit Parser(Source &source) : source(source), tokens(tokenize(source)) {}

  void imports();
  void members(ClassSyntax &owner);
  Node expression();
  void expectEnd() const;

private:
  /// Bounds the depth of the tree, and with it that of every later recursion.
  class Nesting {
  public:
    explicit Nesting(Parser &parser);
    Nesting(const Nesting &) = delete;
    ~Nesting() { --parser.depth; }

  private:
    Parser &parser;
  };

  const Token &peek(size_t ahead = 0) const;
  /// Takes a keyword or symbol.
  bool is(std::string_view text, size_t ahead = 0) const;
  bool isOneOf(std::string_view texts) const;
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string name();
  [[noreturn]] void expected(std::string_view what) const;
  Node start(Kind kind) const { return {kind, peek().offset}; }

  bool skipTypeArguments();
  int brackets();
  /// Consumes nothing if there is no type.
  std::optional<TypeName> tryType();
  TypeName type();

  Modifiers modifiers();
  std::shared_ptr<ClassSyntax> classDeclaration(Modifiers modifiers);
  void classBody(ClassSyntax &owner);
  void enumConstants(ClassSyntax &owner);
  void member(ClassSyntax &owner);
  MethodSyntax method(Modifiers modifiers, TypeName result, std::string methodName);
  Node declarator(TypeName declared);
  Node declarators(const TypeName &declared);

  Node statement();
  Node bareStatement();
  Node block();
  Node declarationOrExpression();
  Node forStatement();
  Node switchStatement();
  Node tryStatement();
  Node blockWithResources();

  Node parenthesized();
  Node initialValue();
  Node binary(size_t level);
  Node unary();
  std::optional<Node> tryCast();
  Node postfix();
  Node primary();
  Node creation();
  void arguments(Node &call);
  void noteAssignment(const Node &place);

  Source &source;
  std::vector<Token> tokens;
  size_t at = 0;
  int depth = 0;
  /// In the method being parsed.
  int returnCount = 0;
};

} // namespace ktrc::frontend::janino
