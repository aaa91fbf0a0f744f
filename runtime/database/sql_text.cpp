#include "runtime/database/sql_text.h"

#include "runtime/base/ascii.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::db {
namespace {

struct Token {
  enum class Kind : uint8_t { Blank, Word, Quoted, Sign };

  Kind kind;
  size_t end;
};

size_t past(std::string_view sql, size_t from, std::string_view closing) {
  size_t found = sql.find(closing, from);
  return found == sql.npos ? sql.size() : found + closing.size();
}

size_t pastString(std::string_view sql, size_t start, bool hasEscapes) {
  size_t at = start + 1;
  while (at < sql.size() && sql[at] != sql[start])
    at += hasEscapes && sql[at] == '\\' ? 2 : 1;
  return std::min(at + 1, sql.size());
}

/// Comments count as blanks.
Token tokenAt(std::string_view sql, size_t at, Family family) {
  using enum Token::Kind;
  std::string_view rest = sql.substr(at);
  char c = rest.front();
  if (static_cast<unsigned char>(c) <= ' ')
    return {Blank, at + 1};
  if (rest.starts_with("--") || (c == '#' && family == Family::MySql))
    return {Blank, std::min(sql.find_first_of("\r\n", at), sql.size())};
  if (rest.starts_with("/*"))
    return {family == Family::MySql && rest.starts_with("/*!") ? Quoted : Blank, past(sql, at + 2, "*/")};
  if (c == '\'' || c == '"' || (c == '`' && family != Family::PostgreSql))
    return {Quoted, pastString(sql, at, family == Family::MySql && c != '`')};
  if (c == '[' && (family == Family::SqlServer || family == Family::Sqlite))
    return {Quoted, past(sql, at, "]")};
  if (family == Family::PostgreSql && (rest.starts_with("E'") || rest.starts_with("e'")))
    return {Quoted, pastString(sql, at + 1, true)};
  if (!isWordCharacter(c))
    return {Sign, at + 1};
  std::string_view word(rest.begin(), std::ranges::find_if_not(rest, isWordCharacter));
  if (size_t second = word.find('$', 1); family == Family::PostgreSql && c == '$' && second != word.npos)
    return {Quoted, past(sql, at + second + 1, word.substr(0, second + 1))};
  return {Word, at + word.size()};
}

} // namespace

std::vector<std::string> splitScript(std::string_view script, const Dialect &dialect) {
  std::vector<std::string> statements;
  size_t start = script.npos, end = 0;
  auto cut = [&] {
    if (start != script.npos)
      statements.emplace_back(script.substr(start, end - start));
    start = script.npos;
  };
  for (size_t at = 0; at < script.size();) {
    Token token = tokenAt(script, at, dialect.family);
    if (script[at] == ';') {
      cut();
    } else if (token.kind != Token::Kind::Blank) {
      start = std::min(start, at);
      end = token.end;
    }
    at = token.end;
  }
  cut();
  return statements;
}

std::string firstKeyword(std::string_view sql, const Dialect &dialect) {
  for (size_t at = 0; at < sql.size();) {
    Token token = tokenAt(sql, at, dialect.family);
    if (token.kind == Token::Kind::Word)
      return asciiLower(sql.substr(at, token.end - at));
    at = token.end;
  }
  return {};
}

std::vector<size_t> findPlaceholders(std::string_view sql, const Dialect &dialect) {
  std::vector<size_t> offsets;
  for (size_t at = 0; at < sql.size(); at = tokenAt(sql, at, dialect.family).end)
    if (sql[at] == '?')
      offsets.push_back(at);
  return offsets;
}

std::string enclose(std::string_view text, char quote) {
  std::string enclosed(1, quote);
  for (char c : text)
    enclosed.append(c == quote ? 2 : 1, c);
  return enclosed + quote;
}

std::string sqlString(std::string_view text, const Dialect &dialect) {
  bool escapes = (dialect.family == Family::MySql || dialect.family == Family::PostgreSql) &&
                 text.find('\\') != text.npos;
  std::string escaped;
  for (char c : text)
    escaped.append(escapes && c == '\\' ? 2 : 1, c);
  return (escapes && dialect.family == Family::PostgreSql ? "E" : "") + enclose(escaped, '\'');
}

std::string fillPattern(std::string_view pattern, std::string_view name) {
  return fmt::format(fmt::runtime(pattern), name);
}

std::string joined(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string &part : parts)
    (text += &part == parts.data() ? "" : separator) += part;
  return text;
}

std::string placeholderRows(size_t columns, size_t rows) {
  return joined(std::vector(rows, "(" + joined(std::vector<std::string>(columns, "?")) + ")"));
}

} // namespace ktrc::db
