// Parser: statements.
#include "frontend/java/parser.h"

namespace ktrc::frontend::janino {

Node Parser::statement() {
  Nesting nesting(*this);
  Node node = bareStatement();
  node.end = peek().offset;
  return node;
}

Node Parser::block() {
  Node node = start(Kind::Block);
  expect("{");
  while (!is("}") && peek().kind != TokenKind::End)
    node.children.push_back(statement());
  node.end = peek().offset;
  expect("}");
  return node;
}

Node Parser::bareStatement() {
  if (is("{"))
    return block();
  if (is("for"))
    return forStatement();
  if (is("switch"))
    return switchStatement();
  if (is("try"))
    return tryStatement();

  Node node = start(Kind::Empty);
  auto made = [&](Kind kind, std::vector<Node> children) {
    node.kind = kind;
    node.children = std::move(children);
    return std::move(node);
  };
  if (accept("if"))
    return made(Kind::If, {parenthesized(), statement(), accept("else") ? statement() : Node()});
  if (accept("while"))
    return made(Kind::Loop, {parenthesized(), statement(), Node()});
  if (accept("synchronized"))
    return made(Kind::Block, {parenthesized(), block()});
  if (peek().kind == TokenKind::Name && is(":", 1)) {
    node.text = name();
    expect(":");
    return made(Kind::Labelled, {statement()});
  }
  Modifiers given = modifiers();
  if (is("class")) {
    node.body = classDeclaration(given);
    return made(Kind::LocalClass, {});
  }

  if (accept("do")) {
    Node body = statement();
    expect("while");
    node.isPostfix = true;
    node = made(Kind::Loop, {parenthesized(), std::move(body), Node()});
  } else if (isOneOf("break continue")) {
    node.kind = is("break") ? Kind::Break : Kind::Continue;
    ++at;
    node.text = is(";") ? "" : name();
  } else if (accept("return")) {
    ++returnCount;
    node = made(Kind::Return, {is(";") ? Node() : expression()});
  } else if (accept("throw")) {
    node = made(Kind::Throw, {expression()});
  } else if (accept("assert")) {
    // Janino's assertions are always on.
    Node condition = expression(), failure{Kind::New, node.offset};
    failure.type = {"java.lang.Error", 0, node.offset};
    Node message{
        .kind = Kind::Literal, .offset = node.offset, .text = "assertion failed", .token = TokenKind::String};
    if (accept(":")) {
      message.text += ": ";
      message = {Kind::Binary, node.offset, "+", {message, expression()}};
    }
    failure.children = {message};
    node = made(Kind::If, {condition, Node(), {Kind::Throw, node.offset, "", {failure}}});
  } else if (!is(";")) {
    node = declarationOrExpression();
  }
  expect(";");
  return node;
}

Node Parser::declarationOrExpression() {
  modifiers();
  size_t first = at;
  if (std::optional<TypeName> declared = tryType(); declared && peek().kind == TokenKind::Name)
    return declarators(*declared);
  at = first;
  return expression();
}

Node Parser::forStatement() {
  Node outer = start(Kind::Block), loop = start(Kind::Loop);
  expect("for");
  expect("(");
  if (!is(";"))
    do
      outer.children.push_back(declarationOrExpression());
    while (accept(","));
  if (outer.children.size() == 1 && outer[0].kind == Kind::Sequence && accept(":")) {
    loop.kind = Kind::ForEach;
    loop.children = {outer[0][0], expression()};
    expect(")");
    loop.children.push_back(statement());
    return loop;
  }
  expect(";");
  Node condition = is(";") ? Node() : expression(), update = start(Kind::Sequence);
  expect(";");
  if (!is(")"))
    do
      update.children.push_back(expression());
    while (accept(","));
  expect(")");
  loop.children = {std::move(condition), statement(), std::move(update)};
  loop.end = peek().offset;
  outer.children.push_back(std::move(loop));
  return outer;
}

Node Parser::switchStatement() {
  Node node = start(Kind::Switch);
  expect("switch");
  node.children.push_back(parenthesized());
  expect("{");
  while (!accept("}")) {
    Node group = start(Kind::Case);
    if (!isOneOf("case default"))
      expected("`case`");
    group.children.push_back(tokens[at++].text == "case" ? expression() : Node());
    expect(":");
    while (!isOneOf("case default }"))
      group.children.push_back(statement());
    node.children.push_back(std::move(group));
  }
  return node;
}

/// `R r = x; more) body` becomes `{ R r = x; try { more) body } finally { if (r != null) r.close(); } }`.
Node Parser::blockWithResources() {
  Nesting nesting(*this);
  if (accept(")"))
    return block();
  modifiers();
  Node resource = declarator(type());
  accept(";");
  size_t offset = resource.offset;
  Node variable{Kind::Name, offset, resource.text};
  Node null{.kind = Kind::Literal, .offset = offset, .text = "null", .token = TokenKind::Keyword};
  Node isOpen{Kind::Binary, offset, "!=", {variable, null}}, close{Kind::Call, offset, "close", {variable}};
  Node closing{Kind::If, offset, "", {isOpen, close, Node()}};
  return {Kind::Block, offset, "", {resource, {Kind::Try, offset, "", {blockWithResources(), closing}}}};
}

Node Parser::tryStatement() {
  Node node = start(Kind::Try);
  expect("try");
  bool hasResources = accept("(");
  node.children = {hasResources ? blockWithResources() : block(), Node()};
  if (!hasResources && !isOneOf("catch finally"))
    expected("`catch` or `finally`");
  while (is("catch")) {
    Node handler = start(Kind::Catch);
    ++at;
    expect("(");
    modifiers();
    handler.children.emplace_back();
    do
      handler.children.push_back({.type = type()});
    while (accept("|"));
    handler.text = name();
    expect(")");
    handler.children[0] = block();
    node.children.push_back(std::move(handler));
  }
  if (accept("finally"))
    node.children[1] = block();
  return node;
}

} // namespace ktrc::frontend::janino
