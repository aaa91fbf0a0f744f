// MySQL and MariaDB: statements and their results. Only SQL with parameters is prepared on the server.
#include "runtime/database/drivers/mysql.h"

#include "runtime/database/cells.h"

namespace ktrc::db::mysql {
namespace {

using Result = std::unique_ptr<MYSQL_RES, void (*)(MYSQL_RES *)>;

void check(MYSQL *link, bool failed) {
  if (failed)
    throw errorOf(MY(errno)(link), MY(error)(link));
}

void check(MYSQL_STMT *statement, bool failed) {
  if (failed)
    throw errorOf(MY(stmt_errno)(statement), MY(stmt_error)(statement));
}

/// A procedure, or several statements, give further results, which may be errors.
class FirstResult : public Cursor {
public:
  FirstResult(MYSQL_RES *given, const ConnectionSettings &settings, uint64_t affected, uint64_t key)
      : result(given, MY(free_result)), fields(given, settings),
        changed(given ? 0 : static_cast<int64_t>(affected)), key(static_cast<int64_t>(key)) {}

  std::vector<Column> columns() final { return fields.columns(); }
  int64_t changedRows() final { return changed; }
  std::optional<int64_t> generatedKey() final { return key != 0 ? std::optional(key) : std::nullopt; }

protected:
  Result result;
  Fields fields;
  int64_t changed, key;
  bool hasEnded = false;
};

class TextRows final : public FirstResult {
public:
  TextRows(MYSQL *link, MYSQL_RES *rows, const ConnectionSettings &settings, Fetch fetch)
      : FirstResult(rows, settings, MY(affected_rows)(link), MY(insert_id)(link)), link(link) {
    if (!rows || fetch == Fetch::Whole)
      check(link, !skipOtherResults());
  }
  ~TextRows() override {
    result = nullptr;
    skipOtherResults();
  }

  bool next(Arena &arena, std::span<const Type> types, Value *row) override {
    MYSQL_ROW cells = result ? MY(fetch_row)(result.get()) : nullptr;
    if (!cells) {
      check(link, MY(errno)(link) != 0 || !skipOtherResults());
      return false;
    }
    const unsigned long *sizes = MY(fetch_lengths)(result.get());
    for (size_t i = 0; i < std::min(types.size(), fields.size()); ++i)
      row[i] = cells[i] ? fields.read(arena, i, {cells[i], sizes[i]}, types[i]) : Value();
    return true;
  }

private:
  bool skipOtherResults() {
    int status = 0;
    while (MY(more_results)(link) && (status = MY(next_result)(link)) == 0)
      MY(free_result)(MY(store_result)(link));
    return status <= 0;
  }

  MYSQL *link;
};

/// The library turns each value into text, as the server does for unprepared SQL.
class PreparedRows final : public FirstResult {
public:
  PreparedRows(MYSQL_STMT *statement, const ConnectionSettings &settings)
      : FirstResult(MY(stmt_result_metadata)(statement), settings, MY(stmt_affected_rows)(statement),
                    MY(stmt_insert_id)(statement)),
        statement(statement), cells(fields.size()), binds(fields.size()) {
    for (size_t i = 0; i < cells.size(); ++i)
      binds[i] = {.length = &cells[i].size,
                  .is_null = &cells[i].isNull,
                  .buffer = cells[i].text,
                  .buffer_length = sizeof cells[i].text,
                  .buffer_type = MYSQL_TYPE_STRING};
    check(statement, result ? MY(stmt_bind_result)(statement, binds.data()) : !skipOtherResults());
  }
  ~PreparedRows() override { skipOtherResults(); }

  bool next(Arena &arena, std::span<const Type> types, Value *row) override {
    int status = hasEnded ? MYSQL_NO_DATA : MY(stmt_fetch)(statement);
    check(statement, status == 1 || (status == MYSQL_NO_DATA && !skipOtherResults()));
    if (status == MYSQL_NO_DATA)
      return false;
    for (size_t i = 0; i < std::min(types.size(), fields.size()); ++i) {
      MYSQL_BIND whole = binds[i];
      if (!cells[i].isNull && cells[i].size >= whole.buffer_length) {
        whole.buffer = arena.allocate(whole.buffer_length = cells[i].size + 1);
        check(statement, MY(stmt_fetch_column)(statement, &whole, static_cast<unsigned>(i), 0));
      }
      row[i] = cells[i].isNull
                   ? Value()
                   : fields.read(arena, i, {static_cast<char *>(whole.buffer), cells[i].size}, types[i]);
    }
    return true;
  }

private:
  struct Cell {
    char text[400];
    unsigned long size;
    my_bool isNull;
  };

  bool skipOtherResults() {
    int status = 0;
    if (!std::exchange(hasEnded, true) && (result || MY(stmt_more_results)(statement)))
      do
        MY(stmt_free_result)(statement);
      while (MY(stmt_more_results)(statement) && (status = MY(stmt_next_result)(statement)) == 0);
    return status <= 0;
  }

  MYSQL_STMT *statement;
  std::vector<Cell> cells;
  std::vector<MYSQL_BIND> binds;
};

std::unique_ptr<Cursor> sendText(MYSQL *link, const ConnectionSettings &settings, std::string_view sql,
                                 Fetch fetch) {
  check(link, MY(real_query)(link, sql.data(), sql.size()) != 0);
  MYSQL_RES *rows = fetch == Fetch::Whole ? MY(store_result)(link) : MY(use_result)(link);
  check(link, !rows && MY(field_count)(link) > 0);
  return std::make_unique<TextRows>(link, rows, settings, fetch);
}

class Query final : public Statement {
public:
  Query(MYSQL *link, const ConnectionSettings &settings, std::string_view sql, std::span<const Type> bound)
      : link(link), settings(settings), sql(sql), bound(bound.begin(), bound.end()), binds(bound.size()) {}

  std::unique_ptr<Cursor> run(const Value *parameters, Fetch fetch) override {
    if (bound.empty())
      return sendText(link, settings, sql, fetch);
    MYSQL_STMT *statement = prepared();
    texts.reset();
    for (size_t i = 0; i < bound.size(); ++i)
      binds[i] = bindOf(parameters[i], bound[i]);
    check(statement, MY(stmt_bind_param)(statement, binds.data()) || MY(stmt_execute)(statement) != 0);
    return std::make_unique<PreparedRows>(statement, settings);
  }

  std::vector<Column> describe() override {
    Result result(MY(stmt_result_metadata)(prepared()), MY(free_result));
    return Fields(result.get(), settings).columns();
  }

private:
  MYSQL_STMT *prepared() {
    if (!handle) {
      decltype(handle) fresh(MY(stmt_init)(link), MY(stmt_close));
      check(link, !fresh);
      check(fresh.get(), MY(stmt_prepare)(fresh.get(), sql.data(), sql.size()) != 0);
      if (size_t wanted = MY(stmt_param_count)(fresh.get()); wanted != bound.size())
        fail("the SQL takes {} parameters, but {} are given", wanted, bound.size());
      handle = std::move(fresh);
    }
    return handle.get();
  }

  MYSQL_BIND bindOf(const Value &value, Type type) {
    if (value.isNull())
      return {.buffer_type = MYSQL_TYPE_NULL};
    if (type == Type::Integer || type == Type::Boolean || type == Type::Number)
      return {.buffer = const_cast<int64_t *>(&value.integer),
              .buffer_type = type == Type::Number ? MYSQL_TYPE_DOUBLE : MYSQL_TYPE_LONGLONG};
    Str text = formatCell(texts, value, type);
    return {.length = &texts.make<unsigned long>(text.size()),
            .buffer = const_cast<char *>(text.empty() ? "" : text.data()),
            .buffer_length = text.size(),
            .buffer_type = type == Type::Binary      ? MYSQL_TYPE_BLOB
                           : type == Type::BigNumber ? MYSQL_TYPE_NEWDECIMAL
                                                     : MYSQL_TYPE_STRING};
  }

  MYSQL *link;
  const ConnectionSettings &settings;
  std::string sql;
  std::vector<Type> bound;
  std::vector<MYSQL_BIND> binds;
  std::unique_ptr<MYSQL_STMT, my_bool (*)(MYSQL_STMT *)> handle{nullptr, nullptr};
  Arena texts;
};

class Link final : public Session {
public:
  explicit Link(const ConnectionSettings &settings) : Session(settings), link(connect(settings)) {
    warnOfOtherOptions(
        "sslMode useSSL requireSSL verifyServerCertificate trustServerCertificate serverSslCert "
        "connectTimeout socketTimeout "
        "useAffectedRows allowMultiQueries useCompression tinyInt1isBit yearIsDateType zeroDateTimeBehavior "
        "sessionVariables jdbcCompliantTruncation useCursorFetch defaultFetchSize useServerPrepStmts "
        "cachePrepStmts "
        "rewriteBatchedStatements characterEncoding useUnicode tcpKeepAlive allowPublicKeyRetrieval");
    // The server waits while a streamed query's rows are worked on. Strictness makes an INSERT of many rows
    // refuse what one of a single row would.
    std::string sql = "SET net_write_timeout = 86400";
    if (settings.optionIsOn("jdbcCompliantTruncation", true))
      sql += ", sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_ALL_TABLES')";
    if (const std::string *assignments = settings.option("sessionVariables"))
      sql += ", " + *assignments;
    execute(sql);
  }

  std::unique_ptr<Statement> prepare(std::string_view sql, std::span<const Type> types) override {
    return std::make_unique<Query>(link.get(), settings, sql, types);
  }
  std::unique_ptr<Cursor> execute(const std::string &sql) override {
    return sendText(link.get(), settings, sql, Fetch::Whole);
  }
  // After BEGIN, a TRUNCATE would leave each later statement to commit by itself.
  void begin() override { execute("SET autocommit = 0"); }
  void end(bool commit) override {
    Session::end(commit);
    execute("SET autocommit = 1");
  }

private:
  Handle link;
};

} // namespace

KTRC_DRIVER(mysql, Link);

} // namespace ktrc::db::mysql
