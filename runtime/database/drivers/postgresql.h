// The PostgreSQL driver's parts. All values travel as text, in the forms that the JDBC driver uses.
#pragma once

#include "runtime/base/shared_library.h"
#include "runtime/database/cells.h"
#include "runtime/database/driver.h"

#include <postgresql/libpq-fe.h>

namespace ktrc::db::postgresql {

extern SharedLibrary libpq;
#define PQ(function) KTRC_SHARED(libpq, PQ##function)

/// The numbers of the built-in types, which never change.
namespace oid {
constexpr Oid unspecified = 0, boolean = 16, bytea = 17, character = 18, name = 19, int8 = 20, int2 = 21,
              int4 = 23, text = 25, objectId = 26, float4 = 700, float8 = 701, money = 790, paddedText = 1042,
              varchar = 1043, date = 1082, time = 1083, timestamp = 1114, zonedTimestamp = 1184,
              zonedTime = 1266, bit = 1560, numeric = 1700, firstOfUsers = 16384;
} // namespace oid

constexpr TimeStyle timeStyle = {.withOffset = true};

struct ClearResult {
  void operator()(PGresult *result) const { PQ(clear)(result); }
};
using Reply = std::unique_ptr<PGresult, ClearResult>;

class Link final : public Session {
public:
  explicit Link(const ConnectionSettings &settings);

  std::unique_ptr<Statement> prepare(std::string_view sql, std::span<const Type> types) override;
  std::unique_ptr<Cursor> execute(const std::string &sql) override;
  void end(bool commit) override;
  void runEach(std::span<const Call> calls, OnResult onResult, OnFailure onFailure) override;
  std::unique_ptr<Loader> loader(const InsertTarget &target, bool always) override;

  PGconn *handle() const { return connection.get(); }
  /// Takes what a function that sends returned.
  void sent(int status) const;
  /// Waits for more bytes from the server, and cancels the statement if the run is being stopped.
  void awaitInput();
  /// The next reply, or null after a statement's last.
  Reply nextReply();
  /// Reads all of a statement's replies, and gives the last. Throws if any is an error.
  Reply finish();
  Error errorOf(const PGresult *reply) const;
  void cancel() const;
  bool inTransaction() const { return PQ(transactionStatus)(handle()) != PQTRANS_IDLE; }
  /// It may ask the server which types are enums, so no statement may be under way.
  std::vector<Column> columnsOf(const PGresult *reply, bool mayAsk);

  size_t preparedCount = 0;

private:
  /// Sends the calls in one go. Returns how many of them have been dealt with.
  size_t runWindow(std::span<const Call> calls, size_t offset, OnResult onResult, OnFailure onFailure);

  std::unique_ptr<PGconn, void (*)(PGconn *)> connection;
  size_t window = 8;
  bool wasCancelled = false;
};

Value readCell(Arena &arena, std::string_view text, Type type);
/// Streams a query without parameters through COPY, which costs far less for each row.
std::unique_ptr<Cursor> copyOut(Link &link, const std::string &query, std::vector<Column> columns);

} // namespace ktrc::db::postgresql
