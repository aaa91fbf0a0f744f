#include "runtime/database/dialect.h"

#include "runtime/base/ascii.h"
#include "runtime/base/split.h"
#include "runtime/database/reserved_words.h"

namespace ktrc::db {

static constexpr Dialect dialects[] = {
    {.family = Family::PostgreSql,
     .kettleTypes = "POSTGRESQL GREENPLUM",
     .urlSchemes = "postgresql",
     .driver = "postgresql",
     .sharedLibrary = "libpq.so.5",
     .reservedWords = postgreSqlWords,
     .nextValue = "SELECT nextval('{0}')",
     .keyClause = " RETURNING *",
     .readOnly = "SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY",
     .mostParameters = 32767},
    {.family = Family::MySql,
     .kettleTypes = "MYSQL MARIADB",
     .urlSchemes = "mysql mariadb",
     .driver = "mysql",
     .sharedLibrary = "libmariadb.so.3",
     .quote = '`',
     .reservedWords = mySqlWords,
     .nextValue = "SELECT NEXT VALUE FOR {0}",
     .readOnly = "SET SESSION TRANSACTION READ ONLY",
     .mostParameters = 32767,
     .joinsInserts = true},
    {.family = Family::Sqlite,
     .kettleTypes = "SQLITE",
     .urlSchemes = "sqlite",
     .driver = "sqlite",
     .reservedWords = sqliteWords,
     .truncate = "DELETE FROM {0}",
     .readOnly = "PRAGMA query_only = ON",
     .mostParameters = 32766},
    {.family = Family::SqlServer,
     .kettleTypes = "MSSQL MSSQLNATIVE AZURESQLDB",
     .urlSchemes = "sqlserver jtds:sqlserver",
     .driver = "odbc",
     .sharedLibrary = "libodbc.so.2",
     .reservedWords = sqlServerWords,
     .nextValue = "SELECT NEXT VALUE FOR {0}",
     .keyClause = "; SELECT SCOPE_IDENTITY()",
     .savepoint = "SAVE TRANSACTION {0}",
     .rollbackToSavepoint = "ROLLBACK TRANSACTION {0}",
     .releaseSavepoint = ""},
    {.family = Family::Oracle,
     .kettleTypes = "ORACLE",
     .urlSchemes = "oracle",
     .driver = "odbc",
     .sharedLibrary = "libodbc.so.2",
     .reservedWords = oracleWords,
     .nextValue = "SELECT {0}.nextval FROM dual",
     .releaseSavepoint = ""},
    {.family = Family::Other,
     .urlSchemes = "odbc",
     .driver = "odbc",
     .sharedLibrary = "libodbc.so.2",
     .truncate = "DELETE FROM {0}"},
};

std::span<const Dialect> allDialects() { return dialects; }

const Dialect &dialectOf(Family family) { return *std::ranges::find(dialects, family, &Dialect::family); }

bool listsWord(std::string_view words, std::string_view word) {
  return std::ranges::any_of(splitAtAny(words, " "),
                             [&](std::string_view listed) { return equalsIgnoringAsciiCase(listed, word); });
}

const Dialect *dialectOfType(std::string_view kettleType) {
  for (const Dialect &dialect : dialects)
    if (listsWord(dialect.kettleTypes, kettleType))
      return &dialect;
  return nullptr;
}

const Dialect *dialectOfUrl(std::string_view jdbcUrl) {
  std::string url = asciiLower(trimAscii(jdbcUrl));
  for (const Dialect &dialect : dialects)
    for (std::string_view scheme : splitAtAny(dialect.urlSchemes, " "))
      if (url.starts_with("jdbc:" + std::string(scheme) + ":"))
        return &dialect;
  return nullptr;
}

} // namespace ktrc::db
