// Splits Java source into tokens.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ktrc::frontend::java {

enum class TokenKind { End, Word, Symbol, Integer, Floating, Character, String };

struct Token {
  TokenKind kind = TokenKind::End;
  std::string text; // Of a String or a Character: its value, with escapes resolved.
  size_t offset = 0;
};

std::vector<Token> tokenize(std::string_view source);

} // namespace ktrc::frontend::java
