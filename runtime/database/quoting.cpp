// Names as SQL, by Kettle's rules, except that no name can end its own quotes.
#include "runtime/base/ascii.h"
#include "runtime/database/connection_settings.h"
#include "runtime/database/sql_text.h"
#include "runtime/text/case.h"

#include <algorithm>

namespace ktrc::db {

static bool isPlain(std::string_view name) {
  return std::ranges::all_of(name, [](char c) { return isWordCharacter(c) || c == '#'; });
}

/// Whether this is one or more names, quoted or plain, joined by dots.
static bool isQuotedPath(std::string_view text, char quote) {
  bool inside = false;
  for (char c : text) {
    inside ^= c == quote;
    if (!inside && c != quote && c != '.' && !isWordCharacter(c))
      return false;
  }
  return !inside;
}

static std::string inCase(std::string_view text, bool upper) {
  Arena arena;
  return std::string(upper ? toUpperCase(arena, arena.copy(text), CaseRules::General)
                           : toLowerCase(arena, arena.copy(text), CaseRules::General));
}

std::string ConnectionSettings::quote(std::string_view identifier) const {
  std::string text =
      nameCase == Case::AsGiven ? std::string(identifier) : inCase(identifier, nameCase == Case::Upper);
  if (text.find(dialect->quote) != text.npos && isQuotedPath(text, dialect->quote))
    return text;
  bool isReserved = listsWord(dialect->reservedWords, text);
  if (isReserved && !keepsReservedCase)
    text = inCase(text, dialect->family != Family::PostgreSql);
  // In MySQL, `#` starts a comment.
  bool mayComment = dialect->family == Family::MySql && text.find('#') != text.npos;
  return isReserved || quotesAllNames || mayComment || !isPlain(text) ? enclose(text, dialect->quote) : text;
}

std::string ConnectionSettings::quoteTable(std::string_view schema, std::string_view table) const {
  if (schema.empty())
    schema = preferredSchema;
  return schema.empty() ? quote(table) : quote(schema) + schemaSeparator + quote(table);
}

} // namespace ktrc::db
