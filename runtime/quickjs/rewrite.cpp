// It works token by token. What a construct needs at its closing bracket waits on a stack.
#include "runtime/quickjs/rewrite.h"

#include "runtime/base/among.h"
#include "runtime/base/ascii.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace ktrc::quickjs {

std::string quoted(std::string_view text) {
  std::string literal = "\"";
  for (char c : text) {
    if (static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\')
      literal += fmt::format("\\u{:04x}", static_cast<int>(c));
    else
      literal += c;
  }
  return literal + '"';
}

namespace {

using Text = std::string_view;

bool isWordByte(char c) {
  return (asciiLower(c) >= 'a' && asciiLower(c) <= 'z') || isAsciiDigit(c) || c == '_' || c == '$' ||
         c == '\\' || static_cast<unsigned char>(c) >= 0x80;
}

class Rewriter {
public:
  Rewriter(Text source, Text name, Runs runs) : source(source), name(name), runs(runs) {}

  Rewritten run() {
    while (at < source.size())
      token();
    return std::move(result);
  }

private:
  struct Bracket {
    enum Kind : uint8_t { Expression, Statement, ForHeader, ForEachHeader, CatchHeader, CatchBody };

    Kind kind = Expression;
    /// Goes before the closing bracket.
    std::string ending;
    /// The variable of a `catch` that has a condition.
    std::string guarded;
    /// How many such clauses of this `try` have begun.
    size_t guards = 0;
  };

  char peek(size_t ahead = 0) const { return at + ahead < source.size() ? source[at + ahead] : '\0'; }
  bool sees(Text text) const { return source.substr(at).starts_with(text); }
  Text takeTo(size_t end) {
    size_t start = std::exchange(at, std::min(end, source.size()));
    return source.substr(start, at - start);
  }
  size_t past(Text ending, size_t from) const {
    return std::min(source.find(ending, from), source.size()) + ending.size();
  }
  Text wordAt(size_t start) const {
    Text rest = source.substr(std::min(start, source.size()));
    return {rest.begin(), std::ranges::find_if_not(rest, isWordByte)};
  }
  Text takeWord() { return takeTo(at + wordAt(at).size()); }

  /// Where the next token starts.
  size_t pastBlanks() const {
    for (size_t next = at;;) {
      next = std::min(source.find_first_not_of(" \t\r\n\v\f", next), source.size());
      Text rest = source.substr(next);
      if (rest.starts_with("\u00A0") || rest.starts_with("\uFEFF"))
        next += rest[0] == '\xC2' ? 2 : 3;
      else if (rest.starts_with("//") || rest.starts_with("<!--"))
        next = source.find_first_of("\r\n", next);
      else if (rest.starts_with("/*"))
        next = past("*/", next + 2);
      else
        return next;
    }
  }

  void token() {
    out += takeTo(pastBlanks());
    if (at == source.size())
      return;
    char c = peek();
    size_t start = at;
    if (isAsciiDigit(c) || (c == '.' && isAsciiDigit(peek(1))))
      number();
    else if (isWordByte(c))
      word(takeWord());
    else if (c == '"' || c == '\'')
      string();
    else if (c == '/' && expectsValue)
      regex();
    else if (c == '<' && expectsValue && (isWordByte(peek(1)) || peek(1) == '>' || peek(1) == '{'))
      xmlLiteral();
    else if (c == '@' || (c == '.' && peek(1) && Text("@.(*").find(peek(1)) != Text::npos))
      xmlPath();
    else if (c == '(' || c == '[' || c == '{')
      open(source[at++]);
    else if (c == ')' || c == ']' || c == '}')
      close(source[at++]);
    else
      punctuation();
    beforePrevious = std::exchange(previous, source.substr(start, at - start));
  }

  void value(Text text) {
    out += text;
    expectsValue = false;
  }

  void number() {
    out += takeWord();
    if (peek() == '.') {
      out += source[at++];
      out += takeWord();
    }
    expectsValue = false;
  }

  void string() {
    size_t end = at + 1;
    while (end < source.size() && source[end] != source[at])
      end += source[end] == '\\' ? 2 : 1;
    Text literal = takeTo(end + 1);
    // Rhino has no strict mode.
    value(literal.size() == 12 && literal.substr(1, 10) == "use strict" ? "'use\\x20strict'" : literal);
  }

  void regex() {
    size_t site = at++, end = at;
    for (bool inClass = false; end < source.size() && (source[end] != '/' || inClass); ++end) {
      if (source[end] == '\n')
        return value("/");
      inClass = source[end] == '[' || (inClass && source[end] != ']');
      end += source[end] == '\\';
    }
    Text pattern = takeTo(end);
    takeTo(at + 1);
    Text flags = takeWord();
    std::string made = fmt::format("$ktrc.regex({}, {})", quoted(pattern), quoted(flags));
    if (runs == Runs::Evaluated)
      return value(made);
    bool lastsOneRow = runs == Runs::EachRow && flags.find('g') != Text::npos;
    result.usesRowLiterals |= lastsOneRow;
    value(fmt::format("($ktrc.{}[{}] ?\?= {})", lastsOneRow ? "rowLiterals" : "literals",
                      quoted(fmt::format("{}:{}/{}/{}", name, site, pattern, flags)), made));
  }

  void word(Text text) {
    if (previous == ".")
      return value(text);
    Bracket::Kind inside = brackets.empty() ? Bracket::Statement : brackets.back().kind;
    size_t next = pastBlanks();
    bool isKey = next < source.size() && source[next] == ':';
    expectsValue = isAmong(text, {"case", "delete", "do", "else", "in", "instanceof", "new", "return",
                                  "throw", "typeof", "void"});
    if (text == "each" && previous == "for")
      return;
    if (text == "in" && (inside == Bracket::ForHeader || inside == Bracket::ForEachHeader)) {
      out += inside == Bracket::ForHeader ? "in $ktrc.inOrder((" : "of $ktrc.valuesOf((";
      brackets.back() = {Bracket::Statement, "))"};
    } else if (text == "if" && inside == Bracket::CatchHeader) {
      out += ") { if (";
      brackets.back().guarded = previous;
      ++brackets.back().guards;
      expectsValue = true;
    } else if (text == "throw" && !isKey) {
      // Only an Error knows where it was thrown.
      out += fmt::format("throw $ktrc.thrownAt = {},", quoted(fmt::format("{}:{}", name, line())));
    } else if ((text == "const" && !isKey) ||
               (text == "let" && !isAmong(wordAt(next), {"", "in", "instanceof"}))) {
      out += "var";
    } else {
      out += text;
      result.usesXml |= text == "XML" || text == "XMLList";
    }
  }

  size_t line() {
    linesPassed += std::count(source.begin() + countedTo, source.begin() + at, '\n');
    countedTo = at;
    return linesPassed + 1;
  }

  void open(char c) {
    Bracket bracket;
    out += c;
    if (c == '{') {
      bool startsBlock = !expectsValue || isAmong(previous, {"", ")", ";", "{", "}", "do", "else"});
      bracket = std::exchange(catchBody, {})
                    .value_or(Bracket{startsBlock ? Bracket::Statement : Bracket::Expression});
    } else if (c == '(' && beforePrevious != ".") {
      if (previous == "for" || (previous == "each" && beforePrevious == "for")) {
        bracket.kind = previous == "for" ? Bracket::ForHeader : Bracket::ForEachHeader;
      } else if (previous == "catch") {
        bracket = {.kind = Bracket::CatchHeader, .guards = std::exchange(guardsSoFar, 0)};
      } else if (isAmong(previous, {"if", "while", "with"})) {
        bracket.kind = Bracket::Statement;
      } else if (previous == "eval" && beforePrevious != "function") {
        out += "$ktrc.rewritten(";
        bracket.ending = ")";
      }
    }
    brackets.push_back(std::move(bracket));
    expectsValue = true;
  }

  /// `catch (e if c) {A} catch (f) {B}` becomes `catch (e) { if (c) {A} else try { throw e } catch (f) {B}
  /// }`.
  void close(char c) {
    if (brackets.empty())
      return value(Text(&c, 1));
    Bracket bracket = std::move(brackets.back());
    brackets.pop_back();
    out += bracket.ending + c;
    expectsValue = bracket.kind != Bracket::Expression;
    if (bracket.kind == Bracket::CatchHeader) {
      catchBody = std::move(bracket);
      catchBody->kind = Bracket::CatchBody;
    } else if (bracket.kind == Bracket::CatchBody) {
      bool goesOn = wordAt(pastBlanks()) == "catch";
      if (!bracket.guarded.empty())
        out += goesOn ? " else try { throw " + bracket.guarded + " }" : " else throw " + bracket.guarded;
      if (goesOn)
        guardsSoFar = bracket.guards;
      else
        out.append(bracket.guards, '}');
    }
  }

  void punctuation() {
    bool steps = sees("++") || sees("--");
    if (peek() == ';' && !brackets.empty() && brackets.back().kind == Bracket::ForHeader)
      brackets.back().kind = Bracket::Statement;
    out += takeTo(at + (steps || sees("<<") ? 2 : 1));
    expectsValue |= !steps;
  }

  /// `.@a`, `..a`, `.*`, `.(test)`, and `@a` within a test.
  void xmlPath() {
    result.usesXml = true;
    if (sees(".(")) {
      at += 2;
      out += ".$filter($item => { with ($item.$scope()) return (";
      brackets.push_back({Bracket::Expression, "); }"});
      expectsValue = true;
      return;
    }
    bool descends = sees(".."), isBare = peek() == '@';
    at += descends ? 2 : !isBare;
    size_t start = at;
    at += peek() == '@';
    takeTo(at + (peek() == '*' ? 1 : wordAt(at).size()));
    std::string key = quoted(source.substr(start, at - start));
    value(descends ? ".descendants(" + key + ")" : (isBare ? "$item[" : "[") + key + "]");
  }

  /// Becomes a list in which markup and the values of `{expressions}` take turns.
  void xmlLiteral() {
    result.usesXml = true;
    out += "$ktrc.xmlLiteral([";
    size_t start = at;
    auto endMarkup = [&] {
      Text markup = source.substr(start, at - start);
      out += quoted(markup) + std::string(std::ranges::count(markup, '\n'), '\n');
    };
    int depth = 0;
    for (bool inTag = false; at < source.size();) {
      if (peek() == '{') {
        endMarkup();
        out += inTag ? ", $ktrc.xmlInTag(" + quoted(source.substr(start, at - start)) + ", "
                     : ", $ktrc.xmlContent(";
        ++at;
        embeddedExpression();
        out += "), ";
        start = at;
      } else if (inTag && (peek() == '"' || peek() == '\'')) {
        takeTo(past(source.substr(at, 1), at + 1));
      } else if (inTag && (peek() == '>' || sees("/>"))) {
        depth -= sees("/>");
        takeTo(past(">", at));
        inTag = false;
        if (depth == 0)
          break;
      } else if (sees("<!--") || sees("<![CDATA[") || sees("<?")) {
        takeTo(past(sees("<?") ? "?>" : sees("<!-") ? "-->" : "]]>", at));
      } else {
        inTag |= peek() == '<';
        depth += sees("</") ? -1 : peek() == '<';
        ++at;
      }
    }
    endMarkup();
    value("])");
  }

  void embeddedExpression() {
    size_t depth = brackets.size();
    expectsValue = true;
    previous = "(";
    while (pastBlanks() < source.size() && (brackets.size() > depth || source[pastBlanks()] != '}'))
      token();
    out += takeTo(pastBlanks());
    takeTo(at + 1);
  }

  Text source;
  Text name;
  Runs runs;
  Rewritten result;
  std::string &out = result.source;
  size_t at = 0;
  /// The last two tokens.
  Text previous;
  Text beforePrevious;
  /// Tells a regex or XML from an operator.
  bool expectsValue = true;
  std::vector<Bracket> brackets;
  /// Between the header of a `catch` and its body.
  std::optional<Bracket> catchBody;
  size_t guardsSoFar = 0;
  size_t linesPassed = 0;
  size_t countedTo = 0;
};

} // namespace

Rewritten rewrite(Text source, Text name, Runs runs) { return Rewriter(source, name, runs).run(); }

} // namespace ktrc::quickjs
