// Cuts a script into tokens, one at a time, since only the parser knows where a regular expression may start.
#pragma once

#include "frontend/javascript/ast.h"

namespace ktrc::frontend::js {

struct Token {
  enum class Kind : uint8_t { End, Word, Punctuator, Number, String, Regex };

  Kind kind = Kind::End;
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t line = 1;
  bool startsLine = false;
  /// A String's value, or a Regex's pattern.
  std::string text;
  std::string flags;
  double number = 0;

  bool is(std::string_view spelling) const {
    return (kind == Kind::Word || kind == Kind::Punctuator) && text == spelling;
  }
};

class Lexer {
public:
  explicit Lexer(std::string_view source) : source(source) {}

  Token next();
  /// Reads again from the `/` or `/=` that `next` has just given.
  Token rereadAsRegex(Token slash);

private:
  char peek(size_t ahead = 0) const { return at + ahead < source.size() ? source[at + ahead] : '\0'; }
  bool atLineEnd() const { return at == source.size() || peek() == '\n' || peek() == '\r'; }
  bool skipLineBreak();
  void skipBlanks();
  std::string readWord();
  double readNumber();
  std::string readString();
  char32_t readEscape();
  std::string readPunctuator();

  std::string_view source;
  size_t at = 0;
  uint32_t line = 1;
};

} // namespace ktrc::frontend::js
