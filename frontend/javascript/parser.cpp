// A recursive-descent parser. It stops at the first error, as Rhino's report to Kettle does.
#include "frontend/javascript/lexer.h"

#include "runtime/base/among.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace ktrc::frontend::js {
namespace {

constexpr int deepestNesting = 200;

bool isReserved(std::string_view word) {
  return isAmong(word, {"break", "case",   "catch",  "const",    "continue", "default",    "delete",  "do",
                        "else",  "false",  "for",    "function", "if",       "instanceof", "finally", "in",
                        "new",   "null",   "return", "switch",   "this",     "throw",      "true",    "try",
                        "var",   "typeof", "void",   "while",    "with"});
}

/// Zero for what is no binary operator.
int precedenceOf(const Token &token) {
  static constexpr std::string_view levels[] = {
      " || ",        " && ",  " | ",    " ^ ", " & ", " == != === !== ", " < > <= >= instanceof in ",
      " << >> >>> ", " + - ", " * / % "};
  for (int level = 0; level < 10 && token.is(token.text); ++level)
    if (levels[level].find(" " + token.text + " ") != std::string_view::npos)
      return level + 1;
  return 0;
}

class Parser {
public:
  explicit Parser(std::string_view source) : source(source), lexer(source), token(lexer.next()) {}

  Node script() {
    Node block = start(Syntax::Block);
    while (token.kind != Token::Kind::End)
      block.children.push_back(statement());
    return finish(std::move(block));
  }

private:
  /// Bounds the recursion here and in all that walks the tree.
  struct Nested {
    explicit Nested(Parser &parser) : depth(++parser.depth) {
      if (depth > deepestNesting)
        throw SyntaxError{parser.token.begin, "the script is nested too deeply", true};
    }
    ~Nested() { --depth; }
    int &depth;
  };

  Token advance() {
    previousEnd = token.end;
    return std::exchange(token, lexer.next());
  }
  Token lookAhead() const { return Lexer(lexer).next(); }
  bool accept(std::string_view spelling) { return token.is(spelling) && (advance(), true); }

  [[noreturn]] void expected(std::string_view what) const {
    if (token.is("@") || token.is("..") || token.is("::"))
      refuseXml();
    if (token.kind == Token::Kind::End)
      throw SyntaxError{previousEnd, fmt::format("expected {}, but the script ends", what)};
    throw SyntaxError{token.begin, fmt::format("expected {}, but found `{}`", what,
                                               source.substr(token.begin, token.end - token.begin))};
  }
  [[noreturn]] void refuseXml() const {
    throw SyntaxError{token.begin, "XML syntax inside JavaScript (E4X)", true, true};
  }
  void expect(std::string_view spelling) {
    if (!accept(spelling))
      expected(fmt::format("`{}`", spelling));
  }

  bool atName() const { return token.kind == Token::Kind::Word && !isReserved(token.text); }
  std::string name() {
    if (!atName())
      expected("a name");
    return advance().text;
  }

  Node start(Syntax kind, std::string text = {}) const {
    return {
        .kind = kind, .begin = token.begin, .end = token.begin, .line = token.line, .text = std::move(text)};
  }
  static Node around(Syntax kind, Node first, std::string text = {}) {
    Node node{.kind = kind, .begin = first.begin, .line = first.line, .text = std::move(text)};
    node.children.push_back(std::move(first));
    return node;
  }
  Node finish(Node node) const {
    node.end = std::max(previousEnd, node.begin);
    return node;
  }
  Node finish(Node node, Node last) const {
    node.children.push_back(std::move(last));
    return finish(std::move(node));
  }
  Node nothing() const { return start(Syntax::Empty); }
  Node leaf(Syntax kind) {
    Node node = start(kind, token.text);
    node.number = advance().number;
    return finish(std::move(node));
  }

  bool atStatementEnd() const {
    return token.is(";") || token.is("}") || token.kind == Token::Kind::End || token.startsLine;
  }
  Node terminated(Node node) {
    if (!atStatementEnd())
      expected("`;`");
    accept(";");
    return finish(std::move(node));
  }

  Node parenthesised() {
    expect("(");
    Node inner = expression();
    expect(")");
    return inner;
  }

  Node block() {
    Node node = start(Syntax::Block);
    expect("{");
    while (!accept("}")) {
      if (token.kind == Token::Kind::End)
        throw SyntaxError{node.begin, "this `{` is never closed"};
      node.children.push_back(statement());
    }
    return finish(std::move(node));
  }

  bool atVariables() const {
    return token.is("var") || token.is("const") || (token.is("let") && lookAhead().kind == Token::Kind::Word);
  }

  Node variables(bool allowsIn) {
    Node node = leaf(Syntax::Variables);
    do {
      if (!atName() && !token.is("[") && !token.is("{"))
        expected("a name");
      Node declarator = around(Syntax::Declarator, primary());
      node.children.push_back(finish(std::move(declarator), accept("=") ? assignment(allowsIn) : nothing()));
    } while (accept(","));
    return finish(std::move(node));
  }

  /// Parses a statement that `break`, and in a loop `continue`, may leave.
  Node within(std::string label) {
    labels.push_back(std::move(label));
    Node body = statement();
    labels.pop_back();
    return body;
  }

  Node forStatement(Node node) {
    bool isEach = accept("each");
    expect("(");
    node.children.push_back(token.is(";") ? nothing() : atVariables() ? variables(false) : expression(false));
    if (isEach || token.is("in")) {
      expect("in");
      node.kind = isEach ? Syntax::ForEach : Syntax::ForIn;
      node.children.push_back(expression());
    } else {
      expect(";");
      node.children.push_back(token.is(";") ? nothing() : expression());
      expect(";");
      node.children.push_back(token.is(")") ? nothing() : expression());
    }
    expect(")");
    return finish(std::move(node), within("(loop)"));
  }

  Node switchStatement(Node node) {
    node.children.push_back(parenthesised());
    expect("{");
    while (!accept("}")) {
      Node clause = start(Syntax::Case);
      clause.children.push_back(accept("default") ? nothing() : (expect("case"), expression()));
      expect(":");
      while (!token.is("case") && !token.is("default") && !token.is("}"))
        clause.children.push_back(within("(switch)"));
      node.children.push_back(finish(std::move(clause)));
    }
    return finish(std::move(node));
  }

  Node tryStatement(Node node) {
    node.children.push_back(block());
    node.children.push_back(nothing());
    for (Node clause; clause = start(Syntax::Catch), accept("catch");) {
      expect("(");
      clause.text = name();
      clause.children.push_back(accept("if") ? expression() : nothing());
      expect(")");
      node.children.push_back(finish(std::move(clause), block()));
    }
    if (accept("finally"))
      node.children[1] = block();
    else if (node.children.size() == 2)
      expected("`catch` or `finally`");
    return finish(std::move(node));
  }

  Node jump(Node node) {
    if (!atStatementEnd())
      node.text = name();
    auto isOpen = [&](std::string_view label) { return std::ranges::find(labels, label) != labels.end(); };
    bool hasTarget = node.text.empty()
                         ? isOpen("(loop)") || (node.kind == Syntax::Break && isOpen("(switch)"))
                         : isOpen(node.text);
    if (!hasTarget)
      throw SyntaxError{node.begin, "there is no loop or label here to leave"};
    return terminated(std::move(node));
  }

  Node statement() {
    Nested nested(*this);
    Node node = nothing();
    auto opens = [&](std::string_view keyword, Syntax kind) {
      return accept(keyword) && (node.kind = kind, true);
    };
    if (token.is("{"))
      return block();
    if (accept(";"))
      return finish(std::move(node));
    if (atVariables())
      return terminated(variables(true));
    if (token.is("function") && !lookAhead().is("("))
      return finish(around(Syntax::Declaration, primary()));
    if (opens("if", Syntax::If)) {
      node.children.push_back(parenthesised());
      node.children.push_back(statement());
      // A chain of `else if` is no nesting to its author.
      --depth;
      Node otherwise = accept("else") ? statement() : nothing();
      ++depth;
      return finish(std::move(node), std::move(otherwise));
    }
    if (opens("for", Syntax::For))
      return forStatement(std::move(node));
    if (opens("while", Syntax::For)) {
      node.children = {nothing(), parenthesised(), nothing()};
      return finish(std::move(node), within("(loop)"));
    }
    if (opens("do", Syntax::DoWhile)) {
      node.children.push_back(within("(loop)"));
      expect("while");
      node.children.push_back(parenthesised());
      accept(";");
      return finish(std::move(node));
    }
    if (opens("switch", Syntax::Switch))
      return switchStatement(std::move(node));
    if (opens("try", Syntax::Try))
      return tryStatement(std::move(node));
    if (opens("break", Syntax::Break) || opens("continue", Syntax::Continue))
      return jump(std::move(node));
    if (opens("with", Syntax::With)) {
      node.children.push_back(parenthesised());
      return finish(std::move(node), statement());
    }
    if (opens("return", Syntax::Return) || opens("throw", Syntax::Throw)) {
      if (node.kind == Syntax::Return && !isInFunction)
        throw SyntaxError{node.begin, "`return` stands outside any function"};
      node.children.push_back(node.kind == Syntax::Return && atStatementEnd() ? nothing() : expression());
      return terminated(std::move(node));
    }
    if (atName() && lookAhead().is(":")) {
      node = leaf(Syntax::Labelled);
      advance();
      Node body = within(node.text);
      return finish(std::move(node), std::move(body));
    }
    return terminated(around(Syntax::Expression, expression()));
  }

  Node expression(bool allowsIn = true) {
    Node left = assignment(allowsIn);
    while (accept(","))
      left = finish(around(Syntax::Binary, std::move(left), ","), assignment(allowsIn));
    return left;
  }

  static void checkTarget(const Node &target) {
    if (target.kind != Syntax::Name && target.kind != Syntax::Member && target.kind != Syntax::Call &&
        target.kind != Syntax::Array && target.kind != Syntax::Object)
      throw SyntaxError{target.begin, "nothing can be assigned to this"};
  }

  Node assignment(bool allowsIn = true) {
    Nested nested(*this);
    Node left = binary(1, allowsIn);
    if (accept("?")) {
      Node node = around(Syntax::Conditional, std::move(left));
      node.children.push_back(assignment());
      expect(":");
      return finish(std::move(node), assignment(allowsIn));
    }
    if (token.kind != Token::Kind::Punctuator || !token.text.ends_with('=') || precedenceOf(token) > 0)
      return left;
    checkTarget(left);
    std::string operation = advance().text;
    operation.pop_back();
    return finish(around(Syntax::Assign, std::move(left), operation), assignment(allowsIn));
  }

  Node binary(int lowest, bool allowsIn) {
    Node left = unary();
    for (int level; (level = precedenceOf(token)) >= lowest && (allowsIn || !token.is("in"));) {
      Node node = around(level <= 2 ? Syntax::Logical : Syntax::Binary, std::move(left), advance().text);
      left = finish(std::move(node), binary(level + 1, allowsIn));
    }
    return left;
  }

  Node unary() {
    bool isUpdate = token.is("++") || token.is("--");
    if (isUpdate ||
        (token.is(token.text) && isAmong(token.text, {"!", "~", "+", "-", "typeof", "void", "delete"}))) {
      Nested nested(*this);
      Node node = leaf(isUpdate ? Syntax::Prefix : Syntax::Unary);
      node = finish(std::move(node), unary());
      if (isUpdate)
        checkTarget(node[0]);
      return node;
    }
    Node operand = suffixed(true);
    if (token.startsLine || (!token.is("++") && !token.is("--")))
      return operand;
    checkTarget(operand);
    return finish(around(Syntax::Postfix, std::move(operand), advance().text));
  }

  Node withArguments(Node call) {
    if (accept("(") && !accept(")")) {
      do
        call.children.push_back(assignment());
      while (accept(","));
      expect(")");
    }
    return finish(std::move(call));
  }

  Node suffixed(bool allowsCall) {
    Node node = start(Syntax::New);
    if (accept("new")) {
      Nested nested(*this);
      node.children.push_back(suffixed(false));
      node = withArguments(std::move(node));
    } else {
      node = primary();
    }
    while (true) {
      if (accept(".")) {
        if (token.is("(") || token.is("*"))
          refuseXml();
        if (token.kind != Token::Kind::Word)
          expected("a name");
        node = finish(around(Syntax::Member, std::move(node)), leaf(Syntax::String));
      } else if (accept("[")) {
        Node key = expression();
        expect("]");
        node = finish(around(Syntax::Member, std::move(node)), std::move(key));
      } else if (allowsCall && token.is("(")) {
        node = withArguments(around(Syntax::Call, std::move(node)));
      } else {
        return node;
      }
    }
  }

  /// From the parameters on.
  Node function(Node node) {
    Node parameters = start(Syntax::List);
    expect("(");
    while (!token.is(")") && (parameters.children.empty() || accept(","))) {
      if (!atName())
        expected("a name");
      parameters.children.push_back(leaf(Syntax::Name));
    }
    expect(")");
    node.children.push_back(finish(std::move(parameters)));
    std::vector<std::string> outerLabels = std::exchange(labels, {});
    bool wasInFunction = std::exchange(isInFunction, true);
    node.children.push_back(block());
    labels = std::move(outerLabels);
    isInFunction = wasInFunction;
    return finish(std::move(node));
  }

  Node property() {
    if (token.kind == Token::Kind::Punctuator || token.kind == Token::Kind::End)
      expected("a property name");
    bool isNumber = token.kind == Token::Kind::Number;
    Node node = leaf(Syntax::Property);
    if (isNumber)
      node.text = fmt::format("{}", node.number);
    if (isAmong(node.text, {"get", "set"}) && token.kind == Token::Kind::Word) {
      node.kind = Syntax::Accessor;
      node.text = advance().text;
      return finish(std::move(node), function(start(Syntax::Function)));
    }
    expect(":");
    return finish(std::move(node), assignment());
  }

  Node listOf(Node node, std::string_view close, FunctionRef<Node()> item) {
    while (!accept(close)) {
      node.children.push_back(item());
      if (!accept(",") && !token.is(close))
        expected(fmt::format("`,` or `{}`", close));
    }
    return finish(std::move(node));
  }

  Node primary() {
    if (token.kind == Token::Kind::Number || token.kind == Token::Kind::String)
      return leaf(token.kind == Token::Kind::Number ? Syntax::Number : Syntax::String);
    if (atName())
      return leaf(Syntax::Name);
    if (isAmong(token.text, {"null", "true", "false", "this"}))
      return leaf(Syntax::Keyword);
    if (token.is("/") || token.is("/=")) {
      token = lexer.rereadAsRegex(token);
      Node flags = start(Syntax::String, token.flags);
      return finish(leaf(Syntax::Regex), std::move(flags));
    }
    if (token.is("("))
      return parenthesised();
    if (Node node = start(Syntax::Array); accept("["))
      return listOf(std::move(node), "]", [&] { return token.is(",") ? nothing() : assignment(); });
    if (Node node = start(Syntax::Object); accept("{"))
      return listOf(std::move(node), "}", [&] { return property(); });
    if (Node node = start(Syntax::Function); accept("function")) {
      node.text = token.is("(") ? "" : name();
      return function(std::move(node));
    }
    if (token.is("<"))
      refuseXml();
    expected("a value");
  }

  std::string_view source;
  Lexer lexer;
  Token token;
  uint32_t previousEnd = 0;
  int depth = 0;
  bool isInFunction = false;
  std::vector<std::string> labels;
};

} // namespace

void walk(const Node &node, FunctionRef<bool(const Node &)> visit) {
  if (visit(node))
    for (const Node &child : node.children)
      walk(child, visit);
}

Node parse(std::string_view source) { return Parser(source).script(); }

} // namespace ktrc::frontend::js
