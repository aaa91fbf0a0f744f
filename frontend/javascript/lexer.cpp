#include "frontend/javascript/lexer.h"

#include "runtime/base/ascii.h"
#include "runtime/text/trim.h"

#include <charconv>

namespace ktrc::frontend::js {

[[noreturn]] static void reject(size_t offset, std::string message) {
  throw SyntaxError{static_cast<uint32_t>(offset), std::move(message)};
}

static bool isBlank(char32_t c) { return isJavaWhitespace(c) || c == 0xA0 || c == 0x202F || c == 0xFEFF; }

static bool isWordCharacter(char32_t c) {
  bool isPunctuation = c < 0xAA || c == 0xAB || c == 0xB4 || c == 0xBB || (c >= 0x2000 && c < 0x203F);
  if (c >= 0x80)
    return !isBlank(c) && !isPunctuation;
  char lower = asciiLower(static_cast<char>(c));
  return (lower >= 'a' && lower <= 'z') || isAsciiDigit(lower) || c == '_' || c == '$';
}

bool Lexer::skipLineBreak() {
  if (peek() != '\n' && peek() != '\r')
    return false;
  at += peek() == '\r' && peek(1) == '\n' ? 2 : 1;
  ++line;
  return true;
}

void Lexer::skipBlanks() {
  while (at < source.size()) {
    std::string_view rest = source.substr(at);
    if (skipLineBreak())
      continue;
    if (rest.starts_with("//") || rest.starts_with("<!--")) {
      while (!atLineEnd())
        ++at;
    } else if (rest.starts_with("/*")) {
      size_t close = source.find("*/", at + 2);
      if (close == std::string_view::npos)
        reject(at, "this comment never ends");
      while (at < close + 2)
        if (!skipLineBreak())
          ++at;
    } else if (size_t after = at; isBlank(nextCodePoint(source, after))) {
      at = after;
    } else {
      return;
    }
  }
}

std::string Lexer::readWord() {
  size_t start = at;
  for (size_t after = at; after < source.size() && isWordCharacter(nextCodePoint(source, after));)
    at = after;
  return std::string(source.substr(start, at - start));
}

double Lexer::readNumber() {
  const char *start = source.data() + at, *end = source.data() + source.size();
  double value = 0;
  if (peek() == '0' && asciiLower(peek(1)) == 'x') {
    size_t count = std::min(source.find_first_not_of("0123456789abcdefABCDEF", at + 2), source.size()) - at;
    std::from_chars(start + 2, start + count, value, std::chars_format::hex);
    at += count;
    return value;
  }
  std::string_view digits = source.substr(at, source.find_first_not_of("0123456789", at) - at);
  if (digits.size() > 1 && digits[0] == '0' && digits.find_first_of("89") == std::string_view::npos) {
    for (char digit : digits)
      value = value * 8 + (digit - '0');
    at += digits.size();
    return value;
  }
  auto [after, problem] = std::from_chars(start, end, value);
  at += after - start;
  return problem == std::errc() ? value : std::strtod(std::string(start, after).c_str(), nullptr);
}

char32_t Lexer::readEscape() {
  char32_t c = nextCodePoint(source, at);
  if (size_t found = std::string_view("bfnrtv").find(static_cast<char>(c)); c < 0x80 && found < 6)
    return "\b\f\n\r\t\v"[found];
  if (c == 'x' || c == 'u') {
    std::string_view digits = source.substr(at, c == 'x' ? 2 : 4);
    uint32_t unit = 0;
    // Rhino takes a malformed escape for the letter itself, so "C:\users" is no error.
    if (std::from_chars(digits.begin(), digits.end(), unit, 16).ptr != digits.end())
      return c;
    at += digits.size();
    return unit;
  }
  if (c < '0' || c > '7')
    return c;
  c -= '0';
  for (int count = 1; count < 3 && c < 32 && peek() >= '0' && peek() <= '7'; ++count)
    c = c * 8 + (source[at++] - '0');
  return c;
}

std::string Lexer::readString() {
  size_t start = at;
  char quote = source[at++];
  Arena arena;
  TextBuilder value = TextBuilder::start(arena, 64);
  while (peek() != quote) {
    if (atLineEnd())
      reject(start, "this string does not end on its line");
    if (peek() != '\\')
      appendCodePoint(arena, value, nextCodePoint(source, at));
    else if (++at < source.size() && !skipLineBreak())
      appendCodePoint(arena, value, readEscape());
  }
  ++at;
  return std::string(value.view());
}

std::string Lexer::readPunctuator() {
  static constexpr std::string_view longOnes[] = {
      ">>>=", "===", "!==", ">>>", "<<=", ">>=", "&&", "||", "==", "!=", "<=", ">=", "++",
      "--",   "<<",  ">>",  "+=",  "-=",  "*=",  "/=", "%=", "&=", "|=", "^=", "..", "::"};
  for (std::string_view punctuator : longOnes)
    if (source.substr(at).starts_with(punctuator)) {
      at += punctuator.size();
      return std::string(punctuator);
    }
  if (std::string_view("{}()[];,<>+-*/%&|^!~?:=.@").find(peek()) == std::string_view::npos) {
    size_t start = at;
    nextCodePoint(source, at);
    reject(start, "the character " + std::string(source.substr(start, at - start)) + " cannot stand here");
  }
  return {source[at++]};
}

Token Lexer::next() {
  uint32_t previousLine = line;
  skipBlanks();
  Token token{.begin = static_cast<uint32_t>(at), .line = line, .startsLine = line != previousLine};
  if (at == source.size()) {
    token.kind = Token::Kind::End;
  } else if (isAsciiDigit(peek()) || (peek() == '.' && isAsciiDigit(peek(1)))) {
    token.kind = Token::Kind::Number;
    token.number = readNumber();
  } else if (peek() == '"' || peek() == '\'') {
    token.kind = Token::Kind::String;
    token.text = readString();
  } else if (token.text = readWord(); !token.text.empty()) {
    token.kind = Token::Kind::Word;
  } else {
    token.kind = Token::Kind::Punctuator;
    token.text = readPunctuator();
  }
  token.end = static_cast<uint32_t>(at);
  return token;
}

Token Lexer::rereadAsRegex(Token slash) {
  at = slash.begin + 1;
  for (bool inClass = false; inClass || peek() != '/'; ++at) {
    if (peek() == '\\')
      ++at;
    else if (peek() == '[' || peek() == ']')
      inClass = peek() == '[';
    if (atLineEnd())
      reject(slash.begin, "this regular expression does not end on its line");
  }
  slash.kind = Token::Kind::Regex;
  slash.text = source.substr(slash.begin + 1, at++ - slash.begin - 1);
  slash.flags = readWord();
  if (slash.flags.find_first_not_of("gim") != std::string::npos)
    reject(at - slash.flags.size(), "a regular expression takes only the flags g, i and m");
  slash.end = static_cast<uint32_t>(at);
  return slash;
}

} // namespace ktrc::frontend::js
