// Splits Java source into tokens. The dialect is that of Janino, the compiler inside Kettle.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ktrc::frontend::janino {

struct Source;

struct Position {
  const Source *source = nullptr;
  size_t offset = 0;
};

/// Thrown by every part of the compiler, which stops at the first.
struct CompileError {
  Position position;
  std::string message;
  std::string_view id = "java-error";
};

enum class TokenKind { End, Name, Keyword, Symbol, Integer, Floating, Character, String };

struct Token {
  TokenKind kind = TokenKind::End;
  /// Of a String or a Character: its value, with escapes resolved.
  std::string text;
  size_t offset = 0;
};

/// The last token is an End.
std::vector<Token> tokenize(const Source &source);

/// Whether the word is one of those that blanks separate.
bool isAmong(std::string_view word, std::string_view words);

} // namespace ktrc::frontend::janino
