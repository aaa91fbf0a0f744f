// Parser: expressions.
#include "frontend/java/parser.h"

namespace ktrc::frontend::janino {

/// From the loosest to the tightest.
static constexpr std::string_view binaryOperators[] = {
    "||", "&&", "|", "^", "&", "== !=", "< > <= >= instanceof", "<< >> >>>", "+ -", "* / %"};

static Node over(Node node, Node operand) {
  node.children.push_back(std::move(operand));
  return node;
}

void Parser::noteAssignment(const Node &place) {
  if (place.kind == Kind::Name)
    source.assignments.push_back({place.text, place.offset});
}

Node Parser::expression() {
  Nesting nesting(*this);
  Node left = binary(0);
  Node node = start(Kind::Conditional);
  if (accept("?")) {
    node.children.push_back(std::move(left));
    node.children.push_back(expression());
    expect(":");
    return over(std::move(node), expression());
  }
  if (!isOneOf("= += -= *= /= %= &= |= ^= <<= >>= >>>="))
    return left;
  node.kind = Kind::Assign;
  node.text = tokens[at++].text;
  node.text.pop_back();
  noteAssignment(left);
  node.children.push_back(std::move(left));
  return over(std::move(node), expression());
}

Node Parser::parenthesized() {
  expect("(");
  Node inner = expression();
  expect(")");
  return inner;
}

Node Parser::initialValue() {
  Nesting nesting(*this);
  Node node = start(Kind::ArrayLiteral);
  if (!accept("{"))
    return expression();
  while (!is("}")) {
    node.children.push_back(initialValue());
    if (!accept(","))
      break;
  }
  expect("}");
  return node;
}

Node Parser::binary(size_t level) {
  Node left = unary();
  for (size_t each = std::size(binaryOperators); each-- > level;)
    while (isOneOf(binaryOperators[each])) {
      Node node = over(start(is("instanceof") ? Kind::InstanceOf : Kind::Binary), std::move(left));
      node.text = tokens[at++].text;
      if (node.kind == Kind::InstanceOf)
        node.type = type();
      else
        node.children.push_back(binary(each + 1));
      left = std::move(node);
    }
  return left;
}

std::optional<Node> Parser::tryCast() {
  size_t first = at;
  Node node = start(Kind::Cast);
  if (accept("(")) {
    bool isPrimitive = peek().kind == TokenKind::Keyword;
    std::optional<TypeName> target = tryType();
    if (target && accept(")")) {
      bool isOperator = (peek().kind == TokenKind::Symbol && !isOneOf("( ! ~")) || is("instanceof");
      node.type = *target;
      if (isPrimitive || (!isOperator && peek().kind != TokenKind::End))
        return over(std::move(node), unary());
    }
  }
  at = first;
  return std::nullopt;
}

Node Parser::unary() {
  Nesting nesting(*this);
  if (std::optional<Node> cast = tryCast())
    return std::move(*cast);
  if (!isOneOf("+ - ! ~ ++ --"))
    return postfix();
  Node node = start(isOneOf("++ --") ? Kind::Increment : Kind::Unary);
  node.text = tokens[at++].text.substr(0, 1);
  // The least int and long exist only with their sign.
  if (node.kind == Kind::Unary && node.text == "-" && peek().kind == TokenKind::Integer &&
      peek().text[0] != '0') {
    Node literal = primary();
    literal.text.insert(0, "-");
    return literal;
  }
  node.children.push_back(unary());
  if (node.kind == Kind::Increment)
    noteAssignment(node[0]);
  return node;
}

void Parser::arguments(Node &call) {
  expect("(");
  if (!is(")"))
    do
      call.children.push_back(expression());
    while (accept(","));
  expect(")");
}

Node Parser::postfix() {
  Node left = primary();
  for (;;) {
    Node node;
    if (accept(".")) {
      skipTypeArguments();
      node = over(start(is("(", 1) ? Kind::Call : Kind::Select), std::move(left));
      node.text = name();
      if (node.kind == Kind::Call)
        arguments(node);
    } else if (accept("[")) {
      node = over(start(Kind::Index), std::move(left));
      node.children.push_back(expression());
      expect("]");
    } else if (isOneOf("++ --")) {
      noteAssignment(left);
      node = over(start(Kind::Increment), std::move(left));
      node.text = tokens[at++].text.substr(1);
      node.isPostfix = true;
    } else {
      return left;
    }
    left = std::move(node);
  }
}

Node Parser::primary() {
  if (is("("))
    return parenthesized();
  if (is("new"))
    return creation();
  Node node = start(Kind::Literal);
  node.text = peek().text;
  node.token = peek().kind;
  if (node.token >= TokenKind::Integer || isOneOf("true false null")) {
    ++at;
    return node;
  }
  size_t first = at;
  if (std::optional<TypeName> named = tryType(); named && accept(".") && isOneOf("class this")) {
    node.kind = tokens[at++].text == "class" ? Kind::ClassLiteral : Kind::This;
    node.type = *named;
    return node;
  }
  at = first;
  if (node.token != TokenKind::Name && !isOneOf("this super"))
    expected("a value");
  node.kind = is("(", 1) ? Kind::Call : is("this") ? Kind::This : is("super") ? Kind::Super : Kind::Name;
  ++at;
  if (node.kind == Kind::Name)
    source.names.push_back({node.text, node.offset});
  if (node.kind == Kind::Call) {
    node.children.emplace_back();
    arguments(node);
  }
  return node;
}

Node Parser::creation() {
  Node node = start(Kind::New);
  expect("new");
  TypeName made = type();
  if (made.dimensions > 0) {
    if (!is("{"))
      expected("`{`");
    node = initialValue();
  } else if (is("[")) {
    node.kind = Kind::NewArray;
    for (; !is("]", 1) && accept("["); ++made.dimensions) {
      node.children.push_back(expression());
      expect("]");
    }
    made.dimensions += brackets();
  } else {
    arguments(node);
    if (is("{")) {
      node.body = std::make_shared<ClassSyntax>();
      node.body->offset = node.offset;
      node.body->superclass = made;
      classBody(*node.body);
    }
  }
  node.type = std::move(made);
  return node;
}

} // namespace ktrc::frontend::janino
