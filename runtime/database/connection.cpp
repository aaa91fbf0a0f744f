#include "runtime/database/connection.h"

#include "runtime/database/cells.h"
#include "runtime/database/query_stream.h"
#include "runtime/database/sql_text.h"
#include "runtime/time/time_zone.h"

#include <algorithm>

namespace ktrc::db {

KTRC_DEFINE_TABLE(allDrivers, ktrc_drivers, Driver)

/// Lowering and opening a transformation happen on one thread, one after the other.
static thread_local std::shared_ptr<Connection> spare;
static thread_local int64_t spareSince;

static std::string identityOf(const ConnectionSettings &settings) {
  std::string identity = joined({{settings.name, settings.address(), settings.user, settings.password,
                                  settings.sqlOnConnect, settings.preferredSchema, settings.schemaSeparator}},
                                "\n");
  for (const Assignment &option : settings.options)
    identity += "\n" + option.name + "=" + option.value;
  return identity + fmt::format("\n{}{}{}{}{}{}{}", settings.hasBooleans, settings.hasTimestamps,
                                settings.strictNumber38, settings.quotesAllNames, settings.keepsReservedCase,
                                static_cast<int>(settings.nameCase), settings.dialect->kettleTypes);
}

std::shared_ptr<Connection> Connection::open(ConnectionSettings settings) {
  // One that a failed lowering left behind may have been dropped by the server since.
  constexpr int64_t mostIdleMillis = 5000;
  if (spare && currentMillis() - spareSince < mostIdleMillis &&
      identityOf(spare->settings) == identityOf(settings))
    return std::exchange(spare, nullptr);
  return std::make_shared<Connection>(std::move(settings));
}

void Connection::keepForReuse(std::shared_ptr<Connection> connection) {
  spare = std::move(connection);
  spareSince = currentMillis();
}

Connection::Connection(ConnectionSettings given) : settings(std::move(given)) {
  std::string_view name = settings.isOdbc ? "odbc" : dialect().driver;
  auto driver = std::ranges::find(allDrivers(), name, &Driver::name);
  try {
    if (driver == allDrivers().end())
      fail("this executable was compiled without the {} driver", name);
    if (connectsReadOnly && dialect().readOnly.empty())
      fail("this kind of database has no read-only session, which a preview needs");
    session = driver->connect(settings);
    if (connectsReadOnly)
      session->execute(std::string(dialect().readOnly));
    for (const std::string &sql : splitScript(settings.sqlOnConnect, dialect()))
      session->execute(sql);
  } catch (const Error &error) {
    fail("cannot connect to [{}]: {}", settings.name, error.message);
  }
}

Connection::~Connection() { rollback(); }

void Connection::withSession(FunctionRef<void(Session &)> code) {
  std::lock_guard lock(mutex);
  if (std::shared_ptr<QueryStream> open = std::exchange(stream, {}).lock())
    open->setAside();
  code(*session);
}

std::unique_ptr<Statement> Connection::newStatement(std::string_view sql, std::span<const Type> types) {
  std::vector<Type> bound(types.begin(), types.end());
  if (!settings.hasBooleans)
    std::ranges::replace(bound, Type::Boolean, Type::String);
  std::unique_ptr<Statement> statement = session->prepare(sql, bound);
  statement->types.assign(types.begin(), types.end());
  return statement;
}

const Value *Connection::adapt(const Statement &statement, const Value *parameters) {
  const std::vector<Type> &types = statement.types;
  if (settings.hasBooleans || std::ranges::count(types, Type::Boolean) == 0)
    return parameters;
  Value *values = adapted.allocateArray<Value>(types.size());
  for (size_t i = 0; i < types.size(); ++i)
    values[i] = types[i] == Type::Boolean ? yesOrNo(parameters[i]) : parameters[i];
  return values;
}

Statement &Connection::prepare(const std::string &sql, std::span<const Type> types) {
  std::lock_guard lock(mutex);
  std::unique_ptr<Statement> &statement = statements[{sql, {types.begin(), types.end()}}];
  if (!statement)
    statement = newStatement(sql, types);
  return *statement;
}

static int64_t deliver(Cursor &result, Connection::OnRows onRows) {
  if (onRows)
    onRows(result);
  return result.changedRows();
}

int64_t Connection::run(Statement &statement, const Value *parameters, OnRows onRows) {
  int64_t changed = 0;
  withSession([&](Session &) {
    adapted.reset();
    changed = deliver(*statement.run(adapt(statement, parameters), Fetch::Whole), onRows);
  });
  return changed;
}

void Connection::runEach(std::span<const Call> calls, OnResult onResult, OnFailure onFailure) {
  withSession([&](Session &server) {
    adapted.reset();
    std::vector<Call> sent(calls.begin(), calls.end());
    for (Call &call : sent)
      call.parameters = adapt(*call.statement, call.parameters);
    server.runEach(sent, onResult, onFailure);
  });
}

std::vector<Column> Connection::describe(const std::string &sql, std::span<const Type> types) {
  std::vector<Column> columns;
  withSession([&](Session &) { columns = newStatement(sql, types)->describe(); });
  return columns;
}

std::optional<int64_t> Connection::queryInteger(const std::string &sql) {
  std::optional<int64_t> value;
  execute(sql, [&](Cursor &result) { value = result.Cursor::generatedKey(); });
  return value;
}

int64_t Connection::execute(const std::string &sql, OnRows onRows, std::span<const Type> types,
                            const Value *parameters) {
  std::string keyword = firstKeyword(sql, dialect());
  if (!listsWord(dialect().family == Family::Sqlite
                     ? "select"
                     : "select insert update delete savepoint release rollback",
                 keyword))
    QueryStream::setAsideAll(settings);
  int64_t changed = 0;
  withSession([&](Session &server) {
    changed = types.empty() ? deliver(*server.execute(sql), onRows)
                            : run(*newStatement(sql, types), parameters, onRows);
  });
  return changed;
}

RowCounts Connection::executeScript(std::string_view script, bool asOne, std::span<const Type> types,
                                    const Value *parameters) {
  std::vector<std::string> pieces = splitScript(script, dialect());
  if (asOne && !pieces.empty())
    pieces = {std::string(script)};
  RowCounts counts;
  for (const std::string &sql : pieces) {
    std::string keyword = firstKeyword(sql, dialect());
    auto countRows = [&](Cursor &result) {
      for (Arena unused; keyword == "select" && !asOne && result.next(unused, {}, nullptr);)
        ++counts.read;
    };
    int64_t changed =
        types.empty() ? execute(sql, countRows) : run(prepare(sql, types), parameters, countRows);
    counts.inserted += keyword == "insert" ? changed : 0;
    counts.updated += keyword == "update" ? changed : 0;
    counts.deleted += keyword == "delete" ? changed : 0;
  }
  return counts;
}

void Connection::truncate(const std::string &table, bool undoably) {
  execute(fillPattern(undoably ? "DELETE FROM {0}" : dialect().truncate, table));
}

void Connection::begin() {
  std::lock_guard lock(mutex);
  if (inTransaction)
    return;
  // Any reader of an SQLite file holds up its writer.
  if (dialect().family == Family::Sqlite)
    QueryStream::setAsideAll(settings);
  withSession([](Session &server) { server.begin(); });
  inTransaction = true;
}

void Connection::commit() {
  std::lock_guard lock(mutex);
  if (inTransaction)
    withSession([](Session &server) { server.end(true); });
  inTransaction = false;
}

void Connection::rollback() noexcept {
  std::lock_guard lock(mutex);
  try {
    if (std::exchange(inTransaction, false))
      withSession([](Session &server) { server.end(false); });
  } catch (const Error &) { // NOLINT(bugprone-empty-catch): a lost connection has rolled back already.
  }
}

void Connection::undoOnFailure(FunctionRef<void()> code) {
  std::lock_guard lock(mutex);
  if (!inTransaction)
    return code();
  auto send = [&](std::string_view pattern) {
    if (!pattern.empty())
      withSession([&](Session &server) { server.execute(fillPattern(pattern, "ktrc_attempt")); });
  };
  send(dialect().savepoint);
  try {
    code();
  } catch (const Error &error) {
    if (error.severity == Severity::Catchable) {
      send(dialect().rollbackToSavepoint);
      send(dialect().releaseSavepoint);
    }
    throw;
  }
  send(dialect().releaseSavepoint);
}

} // namespace ktrc::db
