// Reading SQL just far enough to tell code from strings, quoted names and comments.
#pragma once

#include "runtime/database/dialect.h"

#include <string>
#include <vector>

namespace ktrc::db {

constexpr bool isWordCharacter(char c) {
  return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$' ||
         (c & 0x80) != 0;
}

/// Cuts a script at its semicolons. Pieces that hold no code are left out.
std::vector<std::string> splitScript(std::string_view script, const Dialect &dialect);
/// The statement's first word, in lower case.
std::string firstKeyword(std::string_view sql, const Dialect &dialect);
/// The offsets of the question marks in the code.
std::vector<size_t> findPlaceholders(std::string_view sql, const Dialect &dialect);

/// Puts the text in quotes, and doubles those within.
std::string enclose(std::string_view text, char quote);
/// A string literal.
std::string sqlString(std::string_view text, const Dialect &dialect);
/// Fills in one of the dialect's patterns.
std::string fillPattern(std::string_view pattern, std::string_view name);
std::string joined(std::span<const std::string> parts, std::string_view separator = ", ");
/// `(?, ?), (?, ?)`
std::string placeholderRows(size_t columns, size_t rows = 1);

} // namespace ktrc::db
