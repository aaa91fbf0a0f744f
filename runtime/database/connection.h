// A connection to a database, as steps and entries use it. Any thread may call it; calls take turns.
//
// SQL has a `?` for each parameter, whatever the database. Errors are as driver.h describes.
#pragma once

#include "runtime/database/driver.h"

#include <map>
#include <mutex>
#include <set>

namespace ktrc::db {

class QueryStream;

/// Set for a preview, before any connection opens.
inline bool connectsReadOnly = false;

/// The rows that statements read, inserted, updated and deleted.
struct RowCounts {
  int64_t read = 0, inserted = 0, updated = 0, deleted = 0;
};

class Connection {
public:
  using OnRows = FunctionRef<void(Cursor &result)>;

  /// Throws if the server cannot be reached or refuses.
  static std::shared_ptr<Connection> open(ConnectionSettings settings);
  static std::shared_ptr<Connection> open(const Attr &definition, const Variables &variables) {
    return open(resolveConnection(definition, variables));
  }
  /// Leaves a connection that has only described queries to the next `open` with the same settings.
  static void keepForReuse(std::shared_ptr<Connection> connection);

  explicit Connection(ConnectionSettings settings);
  /// Whatever is not committed is undone.
  ~Connection();

  /// The statement lasts as long as the connection, and the same request gives it again. It costs no round
  /// trip. For a generated key, end an INSERT with the dialect's `keyClause`.
  Statement &prepare(const std::string &sql, std::span<const Type> types = {});
  /// Returns the number of changed rows. Callbacks, here and below, must not use the connection.
  int64_t run(Statement &statement, const Value *parameters, OnRows onRows = {});
  /// Runs the calls in order, in as few round trips as the driver can. Either callback may be left out.
  /// Without `onFailure`, the first failure throws, after the results before it have been given, and the
  /// transaction must be rolled back. With it, a call that fails is undone alone, and the rest go on.
  void runEach(std::span<const Call> calls, OnResult onResult, OnFailure onFailure = {});
  std::vector<Column> describe(const std::string &sql, std::span<const Type> types = {});
  /// The first column of the first row. Nothing if there is no row, or it is null.
  std::optional<int64_t> queryInteger(const std::string &sql);

  /// Sends text as it is, or with these parameters, and does not keep it. Returns the number of changed rows.
  int64_t execute(const std::string &sql, OnRows onRows = {}, std::span<const Type> types = {},
                  const Value *parameters = nullptr);
  /// Runs each statement of a script, or the whole as one.
  RowCounts executeScript(std::string_view script, bool asOne, std::span<const Type> types = {},
                          const Value *parameters = nullptr);
  /// Takes a quoted name. `undoably` deletes the rows instead.
  void truncate(const std::string &table, bool undoably = false);

  /// Starts a transaction, unless one is open. Until then, each statement commits.
  void begin();
  /// These do nothing unless one is open.
  void commit();
  void rollback() noexcept;
  /// Runs the code under a savepoint. If that throws, its changes are undone, and the transaction stays
  /// usable.
  void undoOnFailure(FunctionRef<void()> code);

  /// Gives the session, with no other thread or streamed query using it meanwhile.
  void withSession(FunctionRef<void(Session &)> code);
  const Dialect &dialect() const { return *settings.dialect; }

  const ConnectionSettings settings;
  /// Set once a step's failure has cost the open transaction. Steps that share it then write no more.
  std::atomic<bool> abandoned = false;
  /// The steps that have emptied their table through this connection.
  std::set<std::string> truncatingSteps;
  /// By table and column, the last technical key that those steps have counted up to.
  std::map<std::string, int64_t> lastKeys;

private:
  friend class QueryStream;

  std::unique_ptr<Statement> newStatement(std::string_view sql, std::span<const Type> types);
  /// The values as the driver takes them.
  const Value *adapt(const Statement &statement, const Value *parameters);

  std::recursive_mutex mutex;
  std::unique_ptr<Session> session;
  std::map<std::pair<std::string, std::vector<Type>>, std::unique_ptr<Statement>> statements;
  std::weak_ptr<QueryStream> stream;
  Arena adapted;
  bool inTransaction = false;
};

} // namespace ktrc::db
