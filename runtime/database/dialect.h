// The table of how each kind of database spells things. In its patterns, `{0}` stands for a quoted name.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace ktrc::db {

enum class Family : uint8_t { PostgreSql, MySql, Sqlite, SqlServer, Oracle, Other };

struct Dialect {
  Family family;
  /// Kettle's `<type>`s, and what follows `jdbc:` in a URL. Both are lists of words.
  std::string_view kettleTypes;
  std::string_view urlSchemes;
  std::string_view driver;
  /// What the driver loads, unless it is linked in.
  std::string_view sharedLibrary;
  char quote = '"';
  /// The words that Kettle quotes, which decides whether their case counts.
  std::string_view reservedWords;
  std::string_view truncate = "TRUNCATE TABLE {0}";
  /// Empty if there are no sequences.
  std::string_view nextValue;
  /// Ends an INSERT whose generated key is wanted.
  std::string_view keyClause;
  std::string_view savepoint = "SAVEPOINT {0}";
  std::string_view rollbackToSavepoint = "ROLLBACK TO SAVEPOINT {0}";
  std::string_view releaseSavepoint = "RELEASE SAVEPOINT {0}";
  /// Makes a session refuse changes. Empty if there is no such statement.
  std::string_view readOnly;
  /// The most in one statement.
  size_t mostParameters = 2000;
  /// Whether one INSERT of many rows gives what one for each row would, and is quicker.
  bool joinsInserts = false;
};

std::span<const Dialect> allDialects();
/// These give null for a database that has no driver here.
const Dialect *dialectOfType(std::string_view kettleType);
const Dialect *dialectOfUrl(std::string_view jdbcUrl);
const Dialect &dialectOf(Family family);

/// Whether a list of words holds this one, in any case.
bool listsWord(std::string_view words, std::string_view word);

} // namespace ktrc::db
