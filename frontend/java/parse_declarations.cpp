// Parser: tokens, types, classes and their members.
#include "frontend/java/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace ktrc::frontend::janino {

static constexpr std::string_view primitives = "boolean byte char short int long float double void";

static bool occurs(const std::vector<Source::Mention> &mentions, std::string_view name, size_t from,
                   size_t to) {
  return std::ranges::any_of(mentions, [&](const Source::Mention &mention) {
    return mention.offset >= from && mention.offset < to && mention.name == name;
  });
}

bool Source::mentions(std::string_view variable, size_t from, size_t to) const {
  return occurs(names, variable, from, to);
}
bool Source::assigns(std::string_view variable, size_t from, size_t to) const {
  return occurs(assignments, variable, from, to);
}
size_t Source::lineOf(size_t offset) const {
  return 1 + std::ranges::count(std::string_view(text).substr(0, offset), '\n');
}

void parseClassBody(Source &source) {
  Parser parser(source);
  parser.imports();
  source.body.name = source.name;
  parser.members(source.body);
  parser.expectEnd();
}

void parseExpression(Source &source) {
  Parser parser(source);
  parser.imports();
  source.expression = parser.expression();
  parser.expectEnd();
}

Parser::Nesting::Nesting(Parser &parser) : parser(parser) {
  if (++parser.depth > 500)
    throw CompileError{
        {&parser.source, parser.peek().offset}, "the code is nested too deeply", "java-syntax"};
}

const Token &Parser::peek(size_t ahead) const { return tokens[std::min(at + ahead, tokens.size() - 1)]; }

bool Parser::is(std::string_view text, size_t ahead) const {
  const Token &token = peek(ahead);
  return (token.kind == TokenKind::Keyword || token.kind == TokenKind::Symbol) && token.text == text;
}

bool Parser::isOneOf(std::string_view texts) const { return is(peek().text) && isAmong(peek().text, texts); }

bool Parser::accept(std::string_view text) {
  bool found = is(text);
  at += found;
  return found;
}

void Parser::expect(std::string_view text) {
  if (!accept(text))
    expected(fmt::format("`{}`", text));
}

void Parser::expectEnd() const {
  if (peek().kind != TokenKind::End)
    expected("the end");
}

std::string Parser::name() {
  if (peek().kind != TokenKind::Name)
    expected("a name");
  return tokens[at++].text;
}

void Parser::expected(std::string_view what) const {
  const Token &found = peek();
  std::string message = is("->") ? "Kettle's Java has no lambdas; write an anonymous class"
                        : found.kind == TokenKind::End
                            ? fmt::format("expected {}, but the code ends", what)
                            : fmt::format("expected {}, but found `{}`", what, found.text);
  throw CompileError{{&source, found.offset}, message, "java-syntax"};
}

bool Parser::skipTypeArguments() {
  if (!is("<"))
    return false;
  size_t first = at;
  int open = 0;
  do {
    if (is("<"))
      ++open;
    else if (isOneOf("> >> >>>"))
      open -= static_cast<int>(peek().text.size());
    else if (peek().kind != TokenKind::Name && !isOneOf(", . ? [ ] & extends super") && !isOneOf(primitives))
      break;
    ++at;
  } while (open > 0);
  if (open != 0)
    at = first;
  return open == 0;
}

int Parser::brackets() {
  int count = 0;
  for (; is("[") && is("]", 1); at += 2)
    ++count;
  return count;
}

std::optional<TypeName> Parser::tryType() {
  if (peek().kind != TokenKind::Name && !isOneOf(primitives))
    return std::nullopt;
  TypeName found{peek().text, 0, peek().offset};
  for (++at; is(".") && peek(1).kind == TokenKind::Name; at += 2)
    found.name += '.' + peek(1).text;
  skipTypeArguments();
  found.dimensions = brackets();
  return found;
}

TypeName Parser::type() {
  if (std::optional<TypeName> found = tryType())
    return *found;
  expected("a type");
}

void Parser::imports() {
  while (accept("import")) {
    Import import;
    import.isStatic = accept("static");
    import.name = name();
    while (accept("."))
      import.name += '.' + (accept("*") ? "*" : name());
    expect(";");
    while (accept(";")) {
    }
    source.imports.push_back(std::move(import));
  }
}

Modifiers Parser::modifiers() {
  Modifiers found;
  for (;;) {
    if (accept("@")) {
      type();
      for (int open = accept("("); open > 0 && peek().kind != TokenKind::End; ++at)
        open += is("(") - is(")");
      continue;
    }
    if (!isOneOf("public protected private static final native abstract strictfp transient volatile") &&
        !(is("synchronized") && !is("(", 1)))
      return found;
    found.isStatic |= is("static");
    found.isFinal |= is("final");
    found.isNative |= is("native");
    found.isAbstract |= is("abstract");
    ++at;
  }
}

std::shared_ptr<ClassSyntax> Parser::classDeclaration(Modifiers given) {
  auto declared = std::make_shared<ClassSyntax>();
  bool isInterface = is("interface");
  declared->isEnum = is("enum");
  declared->modifiers = given;
  declared->modifiers.isAbstract |= isInterface;
  declared->modifiers.isStatic |= !is("class");
  ++at;
  declared->offset = peek().offset;
  // Only the compiler's own library qualifies the names that it declares.
  declared->name = type().name;
  if (declared->isEnum)
    declared->superclass = {"java.lang.Enum", 0, declared->offset};
  else if (!isInterface && accept("extends"))
    declared->superclass = type();
  if (accept(isInterface ? "extends" : "implements"))
    do
      declared->interfaces.push_back(type());
    while (accept(","));
  classBody(*declared);
  if (isInterface)
    for (FieldSyntax &field : declared->fields)
      field.modifiers.isStatic = field.modifiers.isFinal = true;
  return declared;
}

void Parser::classBody(ClassSyntax &owner) {
  Nesting nesting(*this);
  expect("{");
  if (owner.isEnum)
    enumConstants(owner);
  members(owner);
  expect("}");
}

/// Each constant is a static field, whose New node carries the constant's name.
void Parser::enumConstants(ClassSyntax &owner) {
  while (peek().kind == TokenKind::Name) {
    Node field = start(Kind::Declare), value = start(Kind::New);
    field.type = value.type = {owner.name, 0, field.offset};
    field.text = value.text = name();
    if (is("("))
      arguments(value);
    field.children.push_back(std::move(value));
    owner.fields.push_back({{.isStatic = true, .isFinal = true}, std::move(field)});
    if (!accept(","))
      break;
  }
}

void Parser::members(ClassSyntax &owner) {
  while (!is("}") && peek().kind != TokenKind::End)
    if (!accept(";"))
      member(owner);
  owner.end = peek().offset;
}

void Parser::member(ClassSyntax &owner) {
  Modifiers given = modifiers();
  if (isOneOf("class interface enum"))
    return owner.classes.push_back(classDeclaration(given));
  if (is("{"))
    return owner.fields.push_back({given, block()});
  skipTypeArguments();
  TypeName declared = type();
  if (is("(") && declared.name == owner.name)
    return owner.methods.push_back(method(given, declared, "new"));
  if (is("(", 1))
    return owner.methods.push_back(method(given, declared, name()));
  Node fields = declarators(declared);
  for (Node &field : fields.children)
    owner.fields.push_back({given, std::move(field)});
  expect(";");
}

MethodSyntax Parser::method(Modifiers given, TypeName result, std::string methodName) {
  MethodSyntax parsed{std::move(methodName), result.offset, given, result};
  expect("(");
  while (!accept(")")) {
    if (!parsed.parameters.empty())
      expect(",");
    modifiers();
    TypeName declared = type();
    parsed.isVariadic = accept("...");
    declared.dimensions += parsed.isVariadic;
    parsed.parameters.push_back(declarator(declared));
  }
  parsed.result.dimensions += brackets();
  if (accept("throws"))
    do
      type();
    while (accept(","));
  if (accept(";"))
    return parsed;
  int outerCount = std::exchange(returnCount, 0);
  parsed.body = block();
  const std::vector<Node> &statements = parsed.body.children;
  bool endsInReturn = !statements.empty() && statements.back().kind == Kind::Return;
  parsed.returnsEarly = std::exchange(returnCount, outerCount) > int{endsInReturn};
  return parsed;
}

Node Parser::declarator(TypeName declared) {
  Node node = start(Kind::Declare);
  node.text = name();
  declared.dimensions += brackets();
  node.type = std::move(declared);
  node.children.push_back(accept("=") ? initialValue() : Node());
  return node;
}

Node Parser::declarators(const TypeName &declared) {
  Node all = start(Kind::Sequence);
  do
    all.children.push_back(declarator(declared));
  while (accept(","));
  return all;
}

} // namespace ktrc::frontend::janino
