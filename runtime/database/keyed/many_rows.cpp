#include "runtime/database/keyed/many_rows.h"

#include "runtime/base/ascii.h"
#include "runtime/database/cells.h"
#include "runtime/database/sql_text.h"
#include "runtime/digest/hex.h"

#include <algorithm>

namespace ktrc::db {

Batching batchingOf(const ConnectionSettings &database) {
  Family family =
      database.isOdbc || database.dialect->driver == "odbc" ? Family::Other : database.dialect->family;
  return family == Family::PostgreSql ? Batching::Arrays
         : family == Family::MySql    ? Batching::Groups
                                      : Batching::None;
}

/// Empty where the driver leaves it to the server, which takes the column's.
static std::string_view boundTypeName(Type type, const ConnectionSettings &database) {
  const std::string *stringType = database.option("stringtype");
  if (type == Type::String || (type == Type::Boolean && !database.hasBooleans))
    return stringType && asciiLower(*stringType) == "unspecified" ? "" : "varchar";
  return type == Type::Integer     ? "int8"
         : type == Type::Number    ? "float8"
         : type == Type::BigNumber ? "numeric"
         : type == Type::Boolean   ? "boolean"
         : type == Type::Binary    ? "bytea"
                                   : "";
}

RowArrays::RowArrays(Connection &connection, const std::string &table, const RowSql &sql,
                     std::vector<Type> given)
    : connection(connection), types(std::move(given)), arrays(types.size()) {
  for (size_t i = 0; i < types.size(); ++i)
    if (typeNames.emplace_back(boundTypeName(types[i], connection.settings)).empty())
      connection.execute(fmt::format("SELECT format_type(pg_typeof((SELECT {} FROM {} WHERE false)), -1)",
                                     sql.slots[i].column, table),
                         [&](Cursor &result) {
                           Value name;
                           result.next(texts, {{Type::String}}, &name);
                           typeNames.back() = name.text();
                         });
}

std::string RowArrays::source() const {
  // The subqueries hide the number of rows, so that the planner uses an index wherever it would for one row.
  std::vector<std::string> arguments, names;
  for (const std::string &type : typeNames) {
    arguments.push_back(fmt::format("(SELECT CAST(? AS {}[]))", type));
    names.push_back(fmt::format("ktrc_{}", names.size()));
  }
  return fmt::format("unnest({}) WITH ORDINALITY AS ktrc_rows({}, ktrc_number)", joined(arguments),
                     joined(names));
}

std::string RowArrays::rewrite(std::string_view sql, size_t first) const {
  std::string rewritten;
  size_t copied = 0;
  for (size_t at : findPlaceholders(sql, connection.dialect())) {
    (rewritten += sql.substr(copied, at - copied)) += fmt::format("ktrc_rows.ktrc_{}", first++);
    copied = at + 1;
  }
  return rewritten.append(sql.substr(copied));
}

void RowArrays::appendElement(std::string &array, Value value, Type type) {
  if (value.isNull()) {
    array += "NULL";
  } else if (type == Type::String) {
    array += '"';
    Str text = value.text();
    auto isSpecial = [](char c) { return c == '"' || c == '\\'; };
    for (const char *at; (at = std::ranges::find_if(text, isSpecial)) != text.end();
         text = {at + 1, text.end()})
      (array.append(text.data(), at) += '\\') += *at;
    (array += text) += '"';
  } else if (type == Type::Binary) {
    (array += "\\\\x") += toHex(texts, value.text());
  } else if (type == Type::Boolean && !connection.settings.hasBooleans) {
    array += yesOrNo(value).text();
  } else {
    array += formatCell(texts, value, type, {.withOffset = true});
  }
}

void RowArrays::run(const std::string &sql, ParameterRows rows, Connection::OnRows onRows) {
  constexpr size_t mostBytes = size_t{1} << 28;
  std::vector<Value> parameters;
  for (size_t i = 0; i < types.size(); ++i) {
    std::string &array = arrays[i] = "{";
    texts.reset();
    for (const Value *row : rows) {
      appendElement(array, row[i], types[i]);
      array += ',';
      if (array.size() > mostBytes)
        fail("the rows are too large for one statement");
    }
    array.back() = '}';
    parameters.push_back(Value::ofText(array));
  }
  connection.run(connection.prepare(sql, std::vector(types.size(), Type::String)), parameters.data(), onRows);
}

void RowGroup::add(std::string_view text, size_t row, size_t first, size_t count) {
  sql += text;
  for (size_t i = 0; i < count; ++i)
    sources.push_back({row, first + i});
}

void RowGroup::addAnyOf(const RowSql &condition, size_t first) {
  for (size_t row = 0; row < groupSize; ++row)
    add(fmt::format("{}({})", row > 0 ? " OR " : "", condition.text), row, first, condition.slots.size());
}

void RowGroup::run(Connection &connection, std::span<const Type> types, ParameterRows rows,
                   FunctionRef<void(size_t, Cursor &)> onRows) {
  if (!statement) {
    std::vector<Type> all;
    for (const Source &source : sources)
      all.push_back(types[source.parameter]);
    statement = &connection.prepare(sql, all);
  }
  for (size_t first = 0; first < rows.size(); first += groupSize) {
    values.clear();
    for (const Source &source : sources)
      values.push_back(rows[std::min(first + source.row, rows.size() - 1)][source.parameter]);
    connection.run(*statement, values.data(), [&](Cursor &result) {
      if (onRows)
        onRows(first, result);
    });
  }
}

bool attempt(Connection &connection, FunctionRef<void()> code) {
  try {
    connection.undoOnFailure(code);
    return true;
  } catch (const Error &error) {
    if (error.severity != Severity::Catchable)
      throw;
    return false;
  }
}

} // namespace ktrc::db
