// What a database driver implements. Steps use it through Connection (connection.h).
//
// Drivers throw Error with the server's message. It is catchable if only the statement failed, and fatal if
// the connection or its transaction is lost.
#pragma once

#include "runtime/base/arena.h"
#include "runtime/base/error.h"
#include "runtime/base/function_ref.h"
#include "runtime/base/registry.h"
#include "runtime/database/connection_settings.h"

#include <memory>

namespace ktrc::db {

/// A result's column, with the type, length and precision that Kettle gives it.
struct Column {
  std::string name;
  Type type = Type::String;
  int length = -1;
  int precision = -1;

  bool operator==(const Column &) const = default;
};

/// The outcome of one execution: rows, or a count of changed rows.
class Cursor {
public:
  virtual ~Cursor() = default;

  /// Empty if the statement gives no rows.
  virtual std::vector<Column> columns() = 0;
  /// Reads the next row's first columns as these types, whatever their own. Bytes go into the arena.
  virtual bool next(Arena &arena, std::span<const Type> types, Value *row) = 0;
  /// The rows that were inserted, matched by an update, or deleted.
  virtual int64_t changedRows() = 0;
  /// For an INSERT that ends with the dialect's `keyClause`.
  virtual std::optional<int64_t> generatedKey();
};

enum class Fetch : uint8_t { Whole, Streamed };

/// SQL with a `?` for each parameter. Errors in it show when it is first used.
class Statement {
public:
  virtual ~Statement() = default;

  /// The cursor must end before the session is used again.
  virtual std::unique_ptr<Cursor> run(const Value *parameters, Fetch fetch) = 0;
  /// The columns that `run` would give. It changes nothing.
  virtual std::vector<Column> describe() = 0;

  /// The types of the values that callers give.
  std::vector<Type> types;
};

struct Call {
  Statement *statement;
  const Value *parameters;
};
using OnResult = FunctionRef<void(size_t call, Cursor &result)>;
using OnFailure = FunctionRef<void(size_t call, const Error &error)>;

/// Adds many rows to one table, by the server's own fast path.
class Loader {
public:
  virtual ~Loader() = default;
  /// On failure, `failedRow` is set if the server tells which it was.
  virtual void load(std::span<const Value *const> rows, std::optional<size_t> &failedRow) = 0;
};

/// Names are quoted.
struct InsertTarget {
  std::string table;
  std::vector<std::string> columns;
  std::vector<Type> types;
  std::string verb = "INSERT";
};

/// A stored procedure or function.
struct Routine {
  struct Argument {
    bool goesIn, comesOut;
  };

  std::string name;
  bool returns = false;
  std::vector<Argument> arguments;
  /// The types of what goes in, and of the result and what comes out.
  std::vector<Type> inputs, outputs;
};

/// An open connection. Outside `begin` and its end, each statement commits.
class Session {
public:
  explicit Session(const ConnectionSettings &settings) : settings(settings) {}
  virtual ~Session() = default;

  virtual std::unique_ptr<Statement> prepare(std::string_view sql, std::span<const Type> types) = 0;
  /// Sends text as it is.
  virtual std::unique_ptr<Cursor> execute(const std::string &sql) = 0;
  virtual void begin() { execute("BEGIN"); }
  virtual void end(bool commit) { execute(commit ? "COMMIT" : "ROLLBACK"); }
  /// See Connection::runEach. By default, one call at a time.
  virtual void runEach(std::span<const Call> calls, OnResult onResult, OnFailure onFailure);
  /// Null unless the fast path gives what an INSERT for each row would. `always` waives that.
  virtual std::unique_ptr<Loader> loader(const InsertTarget &, bool /*always*/) { return nullptr; }
  /// For databases where only the driver can fetch what comes out.
  virtual void call(const Routine &, const Value * /*inputs*/, Arena &, Value * /*outputs*/) {
    fail("the database of the connection [{}] has no procedures", settings.name);
  }

  const ConnectionSettings &settings;

protected:
  /// Takes the list of options that the driver serves, or that only tune JDBC. Each other is logged once.
  void warnOfOtherOptions(std::string_view known) const;
};

struct Driver {
  std::string_view name;
  std::unique_ptr<Session> (*connect)(const ConnectionSettings &settings);
};

// Kettle's rules for the types that all drivers have.

Column integerColumn(std::string name, int bytes);
/// Zero digits means any number of them.
Column decimalColumn(std::string name, int digits, int scale);
Column timestampColumn(std::string name, int scale, const ConnectionSettings &settings);

} // namespace ktrc::db

#define KTRC_DRIVER(name, Class)                                                                             \
  extern "C" KTRC_TABLE_ROW(ktrc_drivers, ::ktrc::db::Driver) ktrc_driver_##name = {                         \
      #name, [](const ::ktrc::db::ConnectionSettings &settings) -> std::unique_ptr<::ktrc::db::Session> {    \
        return std::make_unique<Class>(settings);                                                            \
      }}
