// SQLite, linked in. Values are stored as its JDBC driver stores them: dates as milliseconds, decimals as
// text.
#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"
#include "runtime/base/split.h"
#include "runtime/database/cells.h"
#include "runtime/database/driver.h"
#include "runtime/database/sql_text.h"
#include "runtime/encoding/encoding.h"
#include "runtime/io/path.h"
#include "runtime/time/civil.h"

#include <algorithm>
#include <cmath>
#include <sqlite3.h>

namespace ktrc::db {
namespace {

using Program = std::shared_ptr<sqlite3_stmt>;

[[noreturn]] void failOn(sqlite3 *database, bool wasInTransaction = false) {
  int code = sqlite3_errcode(database);
  bool isStatementsFault =
      code == SQLITE_ERROR || code == SQLITE_CONSTRAINT || code == SQLITE_MISMATCH || code == SQLITE_TOOBIG;
  bool lostTransaction = wasInTransaction && sqlite3_get_autocommit(database);
  throw Error(sqlite3_errmsg(database),
              isStatementsFault && !lostTransaction ? Severity::Catchable : Severity::Fatal);
}

/// A column with no declared type gives nothing.
std::optional<Column> declaredColumn(const std::string &name, const char *declared,
                                     const ConnectionSettings &settings) {
  std::string text = asciiLower(declared ? declared : "");
  std::vector<std::string_view> parts = splitAtAny(text, "(,)");
  if (parts.empty())
    return std::nullopt;
  std::string_view type = trimAscii(parts[0]);
  auto size = [&](size_t part) { return part < parts.size() ? std::atoi(parts[part].data()) : 0; };
  auto has = [&](std::string_view word) { return type.find(word) != type.npos; };
  if (listsWord("bigint int8", type) || type == "unsigned big int")
    return Column{name, Type::BigNumber, 16, 0};
  if (has("int"))
    return integerColumn(name, type == "tinyint" ? 1 : listsWord("smallint int2", type) ? 2 : 4);
  if (has("char") || has("text") || has("clob"))
    return Column{name, Type::String, INT32_MAX};
  if (has("blob") || has("binary"))
    return Column{name, Type::Binary};
  if (type == "boolean")
    return Column{name, Type::Boolean};
  if (type == "timestamp")
    return timestampColumn(name, 0, settings);
  if (listsWord("date datetime", type))
    return Column{name, Type::Date};
  if (listsWord("decimal numeric", type) && size(1) > 0)
    return decimalColumn(name, size(1), size(2));
  if (has("real") || has("floa") || has("doub") || listsWord("decimal numeric", type))
    return Column{name, Type::Number, 0};
  return std::nullopt;
}

std::optional<Column> columnOfValue(const std::string &name, int storage) {
  if (storage == SQLITE_NULL)
    return std::nullopt;
  return storage == SQLITE_INTEGER ? integerColumn(name, 4)
         : storage == SQLITE_FLOAT ? Column{name, Type::Number, 0}
         : storage == SQLITE_BLOB  ? Column{name, Type::Binary}
                                   : Column{name, Type::String, INT32_MAX};
}

class Rows final : public Cursor {
public:
  Rows(Program given, const ConnectionSettings &settings) : program(std::move(given)), settings(settings) {
    sqlite3 *database = sqlite3_db_handle(program.get());
    step();
    changed = sqlite3_stmt_readonly(program.get()) ? 0 : sqlite3_changes64(database);
    key = sqlite3_last_insert_rowid(database);
  }
  ~Rows() override { sqlite3_reset(program.get()); }

  std::vector<Column> columns() override { return columnsOf(program.get(), settings, this, 0); }
  int64_t changedRows() override { return changed; }
  std::optional<int64_t> generatedKey() override { return key; }

  bool next(Arena &arena, std::span<const Type> types, Value *row) override {
    if (!hasRow)
      return false;
    for (size_t i = 0; i < types.size(); ++i)
      row[i] = read(arena, sqlite3_column_value(program.get(), static_cast<int>(i)), types[i]);
    step();
    return true;
  }

  /// A column with no declared type takes that of its first value, for which `skippable` rows may be passed.
  static std::vector<Column> columnsOf(sqlite3_stmt *statement, const ConnectionSettings &settings,
                                       Rows *rows, int skippable) {
    std::vector<std::optional<Column>> found(sqlite3_column_count(statement));
    for (bool isOpen = true; isOpen;) {
      isOpen = false;
      for (int i = 0; i < static_cast<int>(found.size()); ++i) {
        if (!found[i])
          found[i] = declaredColumn(sqlite3_column_name(statement, i), sqlite3_column_decltype(statement, i),
                                    settings);
        if (!found[i] && rows && rows->hasRow)
          found[i] = columnOfValue(sqlite3_column_name(statement, i), sqlite3_column_type(statement, i));
        isOpen |= !found[i] && rows && rows->hasRow && skippable > 0;
      }
      if (--skippable; isOpen)
        rows->step();
    }
    std::vector<Column> columns;
    for (const std::optional<Column> &column : found)
      columns.push_back(column.value_or(
          Column{sqlite3_column_name(statement, static_cast<int>(columns.size())), Type::String, INT32_MAX}));
    return columns;
  }

private:
  void step() {
    sqlite3 *database = sqlite3_db_handle(program.get());
    bool inTransaction = !sqlite3_get_autocommit(database);
    int status = sqlite3_step(program.get());
    hasRow = status == SQLITE_ROW;
    if (hasRow || status == SQLITE_DONE)
      return;
    sqlite3_reset(program.get());
    failOn(database, inTransaction);
  }

  static Value read(Arena &arena, sqlite3_value *cell, Type type) {
    constexpr double julianDayOfEpoch = 2440587.5;
    int storage = sqlite3_value_type(cell);
    bool isTime = type == Type::Date || type == Type::Timestamp;
    if (storage == SQLITE_NULL)
      return {};
    if (storage == SQLITE_INTEGER && (type == Type::Integer || isTime))
      return Value::ofInteger(sqlite3_value_int64(cell));
    if (storage == SQLITE_FLOAT && isTime)
      return Value::ofInteger(std::llround((sqlite3_value_double(cell) - julianDayOfEpoch) * millisPerDay));
    if (storage == SQLITE_FLOAT && type != Type::String)
      return cellOfNumber(arena, sqlite3_value_double(cell), type);
    const void *bytes = storage == SQLITE_BLOB ? sqlite3_value_blob(cell) : sqlite3_value_text(cell);
    Value value = parseCell(
        arena, {static_cast<const char *>(bytes), static_cast<size_t>(sqlite3_value_bytes(cell))}, type);
    // SQLite stores whatever bytes it is given.
    return type == Type::String ? Value::ofText(Encoding::utf8().decodeChecked(arena, value.text())) : value;
  }

  Program program;
  const ConnectionSettings &settings;
  bool hasRow = false;
  int64_t changed = 0, key = 0;
};

/// Takes the first statement off the text. Null if only blanks and comments were left.
Program compile(sqlite3 *database, std::string_view &sql) {
  sqlite3_stmt *statement = nullptr;
  const char *rest = nullptr;
  if (sqlite3_prepare_v2(database, sql.data(), static_cast<int>(sql.size()), &statement, &rest) != SQLITE_OK)
    failOn(database);
  sql.remove_prefix(rest - sql.data());
  return statement ? Program(statement, sqlite3_finalize) : nullptr;
}

class Query final : public Statement {
public:
  Query(sqlite3 *database, const ConnectionSettings &settings, std::string_view sql,
        std::span<const Type> bound)
      : database(database), settings(settings), sql(sql), bound(bound.begin(), bound.end()) {
    const std::string *dateClass = settings.option("date_class");
    datesAreText = dateClass && asciiLower(*dateClass) == "text";
  }

  std::unique_ptr<Cursor> run(const Value *parameters, Fetch fetch) override {
    sqlite3_stmt *statement = compiled();
    texts.reset();
    for (int i = 0; i < static_cast<int>(bound.size()); ++i)
      if (bind(statement, i + 1, parameters[i], bound[i],
               fetch == Fetch::Whole ? SQLITE_STATIC : SQLITE_TRANSIENT) != SQLITE_OK)
        failOn(database);
    return std::make_unique<Rows>(program, settings);
  }

  std::vector<Column> describe() override {
    constexpr int mostRowsSeen = 1000;
    sqlite3_stmt *statement = compiled();
    bool allDeclared = true;
    for (int i = 0; i < sqlite3_column_count(statement); ++i)
      allDeclared &= declaredColumn("", sqlite3_column_decltype(statement, i), settings).has_value();
    if (allDeclared || !sqlite3_stmt_readonly(statement))
      return Rows::columnsOf(statement, settings, nullptr, 0);
    Rows rows(program, settings);
    return Rows::columnsOf(statement, settings, &rows, mostRowsSeen);
  }

  bool isKnownToOnlyRead() const { return program && sqlite3_stmt_readonly(program.get()); }

private:
  sqlite3_stmt *compiled() {
    if (std::string_view rest = sql; !program && !(program = compile(database, rest)))
      fail("the SQL is empty");
    if (size_t wanted = sqlite3_bind_parameter_count(program.get()); wanted != bound.size())
      fail("the SQL takes {} parameters, but {} are given", wanted, bound.size());
    return program.get();
  }

  int bind(sqlite3_stmt *statement, int position, Value value, Type type, sqlite3_destructor_type lifetime) {
    bool isTime = type == Type::Date || type == Type::Timestamp;
    if (value.isNull())
      return sqlite3_bind_null(statement, position);
    if (type == Type::Number)
      return sqlite3_bind_double(statement, position, value.number);
    if (!holdsBytes(type) && !(isTime && datesAreText))
      return sqlite3_bind_int64(statement, position, value.integer);
    Str text = formatCell(texts, value, type, {.digits = 3});
    if (isTime)
      text =
          texts.copy(std::string(text) + std::string(".000").substr(std::min<size_t>(text.size() - 19, 4)));
    const char *bytes = text.empty() ? "" : text.data();
    return type == Type::Binary
               ? sqlite3_bind_blob64(statement, position, bytes, text.size(), lifetime)
               : sqlite3_bind_text64(statement, position, bytes, text.size(), lifetime, SQLITE_UTF8);
  }

  sqlite3 *database;
  const ConnectionSettings &settings;
  std::string sql;
  std::vector<Type> bound;
  bool datesAreText;
  Program program;
  Arena texts;
};

class File final : public Session {
public:
  explicit File(const ConnectionSettings &settings) : Session(settings) {
    constexpr std::string_view pragmas =
        "busy_timeout cache_size case_sensitive_like foreign_keys journal_mode journal_size_limit "
        "locking_mode page_size recursive_triggers synchronous temp_store";
    constexpr int jdbcBusyMillis = 3000, stepsBetweenChecks = 100000;
    warnOfOtherOptions(std::string(pragmas) + " date_class");
    const std::string &name = settings.database;
    std::string path =
        name.empty() || name == ":memory:" || name.starts_with("file:") ? name : localPath(name);
    sqlite3 *opened = nullptr;
    int status = sqlite3_open_v2(
        path.c_str(), &opened,
        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
    database.reset(opened);
    if (status != SQLITE_OK)
      fail("{}: {}", path, sqlite3_errstr(status));
    sqlite3_busy_timeout(opened, jdbcBusyMillis);
    sqlite3_progress_handler(
        opened, stepsBetweenChecks, [](void *) -> int { return stopRequested; }, nullptr);
    for (const auto &[option, value] : settings.options)
      if (listsWord(pragmas, option))
        execute(fmt::format("PRAGMA {} = {}", option, enclose(value, '\'')));
  }

  std::unique_ptr<Statement> prepare(std::string_view sql, std::span<const Type> types) override {
    return std::make_unique<Query>(database.get(), settings, sql, types);
  }

  std::unique_ptr<Cursor> execute(const std::string &sql) override {
    std::unique_ptr<Cursor> last;
    for (std::string_view rest = sql; !trimAscii(rest).empty();)
      if (Program program = compile(database.get(), rest)) {
        last = nullptr;
        last = std::make_unique<Rows>(std::move(program), settings);
      } else if (rest.starts_with('\0')) {
        fail("the SQL holds a zero byte");
      }
    return last ? std::move(last) : execute("SELECT 1 WHERE 0");
  }

  void runEach(std::span<const Call> calls, OnResult onResult, OnFailure onFailure) override {
    auto onlyReads = [](const Call &call) {
      return static_cast<Query *>(call.statement)->isKnownToOnlyRead();
    };
    if (calls.size() < 2 || !sqlite3_get_autocommit(database.get()) || !std::ranges::all_of(calls, onlyReads))
      return Session::runEach(calls, onResult, onFailure);
    // Outside a transaction, each query would lock and unlock the file.
    begin();
    std::unique_ptr<sqlite3, void (*)(sqlite3 *)> transaction(
        database.get(), [](sqlite3 *open) { sqlite3_exec(open, "ROLLBACK", nullptr, nullptr, nullptr); });
    Session::runEach(calls, onResult, onFailure);
  }

private:
  std::unique_ptr<sqlite3, int (*)(sqlite3 *)> database{nullptr, sqlite3_close_v2};
};

} // namespace

KTRC_DRIVER(sqlite, File);

} // namespace ktrc::db
