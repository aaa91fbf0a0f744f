// ODBC: statements and their results.
#include "runtime/database/drivers/odbc.h"

#include "runtime/database/cells.h"
#include "runtime/database/sql_text.h"
#include "runtime/time/time_zone.h"

#include <algorithm>

namespace ktrc::db::odbc {
namespace {

class Rows final : public Cursor {
public:
  /// Takes a statement that has been executed. A batch may give counts before its rows.
  Rows(std::shared_ptr<Handle> executed, const ConnectionSettings &settings)
      : owner(std::move(executed)), statement(*owner), settings(settings) {
    for (bool isFirst = true;; isFirst = false) {
      statement.check(ODBC(NumResultCols)(statement, &width));
      if (SQLLEN count = 0; width == 0 && isFirst && SQL_SUCCEEDED(ODBC(RowCount)(statement, &count)))
        changed = std::max<SQLLEN>(count, 0);
      if (width > 0 || !statement.check(ODBC(MoreResults)(statement)))
        break;
    }
  }
  ~Rows() override { ODBC(FreeStmt)(statement, SQL_CLOSE); }

  std::vector<Column> columns() override {
    return width > 0 ? columnsOf(statement, settings) : std::vector<Column>();
  }

  int64_t changedRows() override {
    // The rest of a batch runs, or fails, only as its results are fetched.
    while (width > 0 && statement.check(ODBC(MoreResults)(statement))) {
    }
    width = 0;
    return changed;
  }

  bool next(Arena &arena, std::span<const Type> types, Value *row) override {
    if (width == 0 || !statement.check(ODBC(Fetch)(statement)))
      return false;
    for (size_t i = 0; i < types.size(); ++i)
      row[i] = read(arena, static_cast<SQLUSMALLINT>(i + 1), types[i]);
    return true;
  }

private:
  Value read(Arena &arena, SQLUSMALLINT column, Type type) {
    SQLLEN size = 0;
    if (type == Type::Number) {
      double number = 0;
      statement.check(ODBC(GetData)(statement, column, SQL_C_DOUBLE, &number, sizeof number, &size));
      return size == SQL_NULL_DATA ? Value() : Value::ofNumber(number);
    }
    SQLSMALLINT form = type == Type::String ? SQL_C_WCHAR : type == Type::Binary ? SQL_C_BINARY : SQL_C_CHAR;
    alignas(SQLWCHAR) char piece[8192];
    const SQLLEN room = sizeof piece - (form == SQL_C_WCHAR ? 2 : form == SQL_C_CHAR);
    bytes.clear();
    for (bool hasMore = true;
         hasMore && statement.check(ODBC(GetData)(statement, column, form, piece, sizeof piece, &size));) {
      if (size == SQL_NULL_DATA)
        return {};
      hasMore = size == SQL_NO_TOTAL || size > room;
      bytes.append(piece, hasMore ? room : size);
    }
    if (form == SQL_C_WCHAR)
      return Value::ofText(
          narrow(arena, {reinterpret_cast<const SQLWCHAR *>(bytes.data()), bytes.size() / 2}));
    return parseCell(arena, bytes, type);
  }

  std::shared_ptr<Handle> owner;
  const Handle &statement;
  const ConnectionSettings &settings;
  SQLSMALLINT width = 0;
  int64_t changed = 0;
  std::string bytes;
};

struct Parameter {
  SQLSMALLINT form, type;
  const void *data;
  size_t bytes = 0, size = 0;
  int scale = 0;
};

class Query final : public Statement {
public:
  Query(const Handle &link, const ConnectionSettings &settings, std::string_view sql,
        std::span<const Type> bound)
      : link(link), settings(settings), sql(sql), bound(bound.begin(), bound.end()) {}

  std::unique_ptr<Cursor> run(const Value *parameters, Fetch) override {
    bind(parameters);
    statement->check(ODBC(Execute)(*statement));
    return std::make_unique<Rows>(statement, settings);
  }

  std::vector<Column> describe() override {
    std::vector<Value> nulls(bound.size());
    bind(nulls.data());
    return columnsOf(*statement, settings);
  }

  /// What comes out is fetched as text.
  void call(const Routine &routine, const Value *inputs, Arena &arena, Value *outputs) {
    constexpr size_t room = 4000;
    std::vector<Routine::Argument> arguments(routine.returns, {false, true});
    arguments.insert(arguments.end(), routine.arguments.begin(), routine.arguments.end());
    std::vector<std::pair<SQLWCHAR *, SQLLEN *>> results;
    prepare();
    size_t used = 0;
    for (size_t i = 0; i < arguments.size(); ++i) {
      auto [goesIn, comesOut] = arguments[i];
      Type type = goesIn ? routine.inputs[used] : routine.outputs[results.size()];
      const Value &value = goesIn ? inputs[used++] : buffers.make<Value>();
      Parameter parameter = parameterOf(value, type);
      if (!comesOut) {
        bindAt(i, parameter, value.isNull());
        continue;
      }
      std::span<SQLWCHAR> given = widen(buffers, value.isNull() ? "" : formatCell(buffers, value, type));
      size_t capacity = std::max(room, given.size()) + 1;
      SQLWCHAR *text = buffers.allocateArray<SQLWCHAR>(capacity);
      std::ranges::copy(given, text);
      parameter = {SQL_C_WCHAR,        parameter.type, text,
                   given.size_bytes(), parameter.size, type == Type::BigNumber ? 10 : parameter.scale};
      results.emplace_back(text, &bindAt(i, parameter, value.isNull(),
                                         goesIn ? SQL_PARAM_INPUT_OUTPUT : SQL_PARAM_OUTPUT, capacity * 2));
    }
    statement->check(ODBC(Execute)(*statement));
    Rows(statement, settings).changedRows();
    for (size_t i = 0; i < results.size(); ++i) {
      auto [text, size] = results[i];
      if (*size == SQL_NO_TOTAL || *size > static_cast<SQLLEN>(room * 2))
        fail("{} gave a value of more than {} characters", routine.name, room);
      outputs[i] =
          *size == SQL_NULL_DATA
              ? Value()
              : parseCell(arena, narrow(buffers, {text, static_cast<size_t>(*size) / 2}), routine.outputs[i]);
    }
  }

private:
  void prepare() {
    buffers.reset();
    if (!statement) {
      auto fresh = std::make_shared<Handle>(SQL_HANDLE_STMT, &link);
      fresh->check(ODBC(PrepareW)(*fresh, widen(buffers, sql).data(), SQL_NTS));
      statement = std::move(fresh);
    }
  }

  void bind(const Value *values) {
    prepare();
    for (size_t i = 0; i < bound.size(); ++i)
      bindAt(i, parameterOf(values[i], bound[i]), values[i].isNull());
  }

  /// Returns where the driver finds, or leaves, the value's size.
  SQLLEN &bindAt(size_t index, const Parameter &parameter, bool isNull,
                 SQLSMALLINT direction = SQL_PARAM_INPUT, size_t room = 0) {
    SQLLEN &size = buffers.make<SQLLEN>(isNull ? SQL_NULL_DATA : static_cast<SQLLEN>(parameter.bytes));
    statement->check(ODBC(BindParameter)(
        *statement, static_cast<SQLUSMALLINT>(index + 1), direction, parameter.form, parameter.type,
        parameter.size, static_cast<SQLSMALLINT>(parameter.scale), const_cast<void *>(parameter.data),
        static_cast<SQLLEN>(std::max(room, parameter.bytes)), &size));
    return size;
  }

  Parameter parameterOf(const Value &value, Type type) {
    // One declared size for all short values lets the server keep one plan.
    constexpr size_t longestShort = 4000, mostDigits = 38;
    auto pick = [](bool isShort, SQLSMALLINT whenShort, SQLSMALLINT whenLong) {
      return isShort ? whenShort : whenLong;
    };
    // Oracle's driver takes no 64-bit integers.
    if (type == Type::BigNumber || (type == Type::Integer && settings.dialect->family == Family::Oracle)) {
      Str text = value.isNull() ? "0" : formatCell(buffers, value, type);
      size_t point = text.find('.'), scale = point == text.npos ? 0 : text.size() - point - 1;
      bool fits = text.size() <= mostDigits;
      return {SQL_C_CHAR,  pick(fits, SQL_DECIMAL, SQL_VARCHAR), text.data(),
              text.size(), fits ? mostDigits : text.size(),      static_cast<int>(scale)};
    }
    switch (type) {
    case Type::Boolean:
      return {SQL_C_BIT, SQL_BIT, &value.integer, 1, 1};
    case Type::Integer:
      return {SQL_C_SBIGINT, SQL_BIGINT, &value.integer, sizeof value.integer, 19};
    case Type::Number:
      return {SQL_C_DOUBLE, SQL_DOUBLE, &value.number, sizeof value.number, 15};
    case Type::Binary:
      return {SQL_C_BINARY, pick(value.size <= longestShort, SQL_VARBINARY, SQL_LONGVARBINARY),
              value.size ? value.data : "", value.size, std::max<size_t>(value.size, longestShort)};
    case Type::String: {
      std::span<SQLWCHAR> wide = widen(buffers, value.text());
      return {SQL_C_WCHAR, pick(wide.size() <= longestShort, SQL_WVARCHAR, SQL_WLONGVARCHAR), wide.data(),
              wide.size_bytes(), std::max(wide.size(), longestShort)};
    }
    default:
      return {SQL_C_TYPE_TIMESTAMP, SQL_TYPE_TIMESTAMP, &timeOf(value), sizeof(SQL_TIMESTAMP_STRUCT), 26, 6};
    }
  }

  SQL_TIMESTAMP_STRUCT &timeOf(const Value &value) {
    int64_t wall = TimeZone::byDefault().toWall(value.integer), clock = floorModulo(wall, millisPerDay);
    CivilDate date = dateOf(floorDivide(wall, millisPerDay));
    auto part = [](int64_t number) { return static_cast<SQLUSMALLINT>(number); };
    return buffers.make<SQL_TIMESTAMP_STRUCT>(SQL_TIMESTAMP_STRUCT{
        static_cast<SQLSMALLINT>(date.year), part(date.month), part(date.day), part(clock / millisPerHour),
        part(clock / millisPerMinute % 60), part(clock / millisPerSecond % 60),
        static_cast<SQLUINTEGER>(clock % millisPerSecond * 1'000'000 + value.size / 1000 * 1000)});
  }

  const Handle &link;
  const ConnectionSettings &settings;
  std::string sql;
  std::vector<Type> bound;
  std::shared_ptr<Handle> statement;
  Arena buffers;
};

class Link final : public Session {
public:
  explicit Link(const ConnectionSettings &settings) : Session(settings) {
    if (!settings.isOdbc)
      warnOfOtherOptions("odbcDriver instance instanceName domain encrypt ssl trustServerCertificate "
                         "databaseName database applicationName "
                         "appName applicationIntent integratedSecurity defaultRowPrefetch selectMethod "
                         "useCursors responseBuffering");
    Arena arena;
    link.check(ODBC(DriverConnectW)(link, nullptr,
                                    widen(arena, connectionString(settings, environment)).data(), SQL_NTS,
                                    nullptr, 0, nullptr, SQL_DRIVER_NOPROMPT));
  }
  ~Link() override { ODBC(Disconnect)(link); }

  std::unique_ptr<Statement> prepare(std::string_view sql, std::span<const Type> types) override {
    return std::make_unique<Query>(link, settings, sql, types);
  }

  std::unique_ptr<Cursor> execute(const std::string &sql) override {
    Arena arena;
    auto statement = std::make_shared<Handle>(SQL_HANDLE_STMT, &link);
    statement->check(ODBC(ExecDirectW)(*statement, widen(arena, sql).data(), SQL_NTS));
    return std::make_unique<Rows>(std::move(statement), settings);
  }

  void call(const Routine &routine, const Value *inputs, Arena &arena, Value *outputs) override {
    std::string sql = fmt::format("{{{}call {}{}}}", routine.returns ? "? = " : "", routine.name,
                                  placeholderRows(routine.arguments.size()));
    Query(link, settings, sql, {}).call(routine, inputs, arena, outputs);
  }

  void begin() override { link.check(ODBC(SetConnectAttrW)(link, SQL_ATTR_AUTOCOMMIT, nullptr, 0)); }

  void end(bool commit) override {
    link.check(ODBC(EndTran)(SQL_HANDLE_DBC, link, commit ? SQL_COMMIT : SQL_ROLLBACK));
    link.check(
        ODBC(SetConnectAttrW)(link, SQL_ATTR_AUTOCOMMIT, reinterpret_cast<SQLPOINTER>(SQL_AUTOCOMMIT_ON), 0));
  }

private:
  Handle environment{SQL_HANDLE_ENV, nullptr};
  Handle link{SQL_HANDLE_DBC, &environment};
};

} // namespace

KTRC_DRIVER(odbc, Link);

} // namespace ktrc::db::odbc
