#include "frontend/java/lexer.h"

#include "frontend/java/syntax.h"
#include "runtime/base/ascii.h"
#include "runtime/base/split.h"
#include "runtime/text/wtf8.h"

#include <algorithm>
#include <charconv>

namespace ktrc::frontend::janino {
namespace {

constexpr std::string_view keywords =
    "abstract assert boolean break byte case catch char class continue default do double else enum extends "
    "false final finally float for if implements import instanceof int interface long native new null "
    "package "
    "private protected public return short static strictfp super switch synchronized this throw throws "
    "transient true try void volatile while";
constexpr std::string_view longSymbols =
    ">>>= <<= >>= >>> ... ++ -- && || == != <= >= += -= *= /= %= &= |= ^= << >> ->";
constexpr std::string_view shortSymbols = "(){}[];,.=<>!~?:+-*/&|^%@";

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isLetter(char c) { return (asciiLower(c) >= 'a' && asciiLower(c) <= 'z') || c == '_' || c == '$'; }

class Lexer {
public:
  explicit Lexer(const Source &source) : source(source), text(source.text) {}

  Token next() {
    skipBlanks();
    start = at;
    char c = peek();
    if (at >= text.size())
      return {TokenKind::End, "", at};
    if (isDigit(c) || (c == '.' && isDigit(peek(1))))
      return number();
    if (c == '"' || c == '\'')
      return quoted(c);
    if (isLetter(c) || !isAsciiByte(c))
      return word();
    for (size_t size = 4; size > 1; --size)
      if (std::string_view symbol = text.substr(at, size); isAmong(symbol, longSymbols)) {
        at += symbol.size();
        return taken(TokenKind::Symbol);
      }
    if (shortSymbols.find(text[at++]) == text.npos)
      fail("this character has no meaning in Java");
    return taken(TokenKind::Symbol);
  }

private:
  [[noreturn]] void fail(std::string message) const {
    throw CompileError{{&source, start}, std::move(message), "java-syntax"};
  }
  char peek(size_t ahead = 0) const { return at + ahead < text.size() ? text[at + ahead] : '\0'; }
  Token taken(TokenKind kind) const { return {kind, std::string(text.substr(start, at - start)), start}; }

  void skipBlanks() {
    for (;;) {
      start = at = std::min(text.find_first_not_of(" \t\r\n\f", at), text.size());
      if (peek() != '/' || (peek(1) != '/' && peek(1) != '*'))
        return;
      if (peek(1) == '/')
        at = text.find_first_of("\r\n", at);
      else if (size_t end = text.find("*/", at + 2); end != text.npos)
        at = end + 2;
      else
        fail("this comment never ends");
    }
  }

  Token word() {
    while (isLetter(peek()) || isDigit(peek()) || !isAsciiByte(peek())) {
      size_t here = at;
      // What a word processor or a web page leaves in pasted code.
      if (char32_t c = nextCodePoint(text, at); c == 0xA0 || (c >= 0x2000 && c <= 0x202F)) {
        start = here;
        fail("this is a typographic space, quote or dash; Java needs the plain one");
      }
    }
    return taken(isAmong(text.substr(start, at - start), keywords) ? TokenKind::Keyword : TokenKind::Name);
  }

  Token number() {
    bool isHex = peek() == '0' && asciiLower(peek(1)) == 'x';
    while (isLetter(peek()) || isDigit(peek()) || peek() == '.' ||
           (!isHex && (peek() == '+' || peek() == '-') && asciiLower(text[at - 1]) == 'e'))
      ++at;
    Token token = taken(TokenKind::Integer);
    std::erase(token.text, '_');
    token.text = asciiLower(token.text);
    if (!isHex && token.text.find_first_of(".efd") != text.npos)
      token.kind = TokenKind::Floating;
    return token;
  }

  char32_t digits(size_t most, int base) {
    uint32_t value = 0;
    std::string_view part = text.substr(at, most);
    size_t count = std::from_chars(part.data(), part.data() + part.size(), value, base).ptr - part.data();
    if (count < (base == 16 ? most : 1)) {
      start = text.rfind('\\', at - 1);
      fail("Java has no such escape; write `\\\\` for a backslash");
    }
    at += count;
    return value;
  }

  char32_t escape() {
    if (size_t found = std::string_view("btnfr\"'\\").find(peek()); found != text.npos) {
      ++at;
      return "\b\t\n\f\r\"'\\"[found];
    }
    if (peek() != 'u')
      return digits(peek() <= '3' ? 3 : 2, 8);
    while (peek() == 'u')
      ++at;
    return digits(4, 16);
  }

  Token quoted(char quote) {
    Arena arena;
    TextBuilder value = TextBuilder::start(arena, 64);
    for (++at; peek() != quote;) {
      if (at >= text.size() || peek() == '\n' || peek() == '\r')
        fail("this quote is not closed on its line");
      char32_t c = nextCodePoint(text, at);
      appendCodePoint(arena, value, c == '\\' ? escape() : c);
    }
    ++at;
    Str finished = value.finish(arena);
    if (quote == '\'' && utf16Length(finished) != 1)
      fail("single quotes hold exactly one character; text goes in double quotes");
    return {quote == '"' ? TokenKind::String : TokenKind::Character, std::string(finished), start};
  }

  const Source &source;
  std::string_view text;
  size_t start = 0;
  size_t at = 0;
};

} // namespace

bool isAmong(std::string_view word, std::string_view words) {
  return std::ranges::count(splitAtAny(words, " "), word) > 0;
}

std::vector<Token> tokenize(const Source &source) {
  Lexer lexer(source);
  std::vector<Token> tokens;
  do
    tokens.push_back(lexer.next());
  while (tokens.back().kind != TokenKind::End);
  return tokens;
}

} // namespace ktrc::frontend::janino
