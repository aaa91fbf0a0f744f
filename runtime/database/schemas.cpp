#include "runtime/database/schemas.h"

#include "runtime/base/split.h"
#include "runtime/database/connection.h"
#include "runtime/engine/program.h"
#include "runtime/io/input_file.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/launch/configuration.h"

namespace ktrc::db {

Attr describeColumns(std::span<const Column> columns) {
  Attr list = Attr::list();
  for (const Column &column : columns)
    list.add(Attr::list({column.name, typeName(column.type), column.length, column.precision}));
  return list;
}

std::vector<Column> readColumns(const Attr &columns) {
  std::vector<Column> read;
  for (const Attr &column : columns.items()) {
    std::span<const Attr> parts = column.items();
    std::optional<Type> type = parts.size() == 4 ? typeNamed(parts[1].text()) : std::nullopt;
    if (!type || *type == Type::Void || *type > Type::Binary)
      fail("{} describes no column", column.print());
    read.push_back(
        {parts[0].text(), *type, static_cast<int>(parts[2].integer()), static_cast<int>(parts[3].integer())});
  }
  return read;
}

static void addSchema(Attr &schemas, const std::string &document, const std::string &step,
                      const Attr &columns) {
  Attr steps = schemas[document];
  schemas.set(document, steps.set(step, columns));
}

Attr readSchemas(const std::string &path) {
  Attr schemas = Attr::dict({});
  std::string text = readFile(path);
  try {
    for (std::string_view line : splitAtAny(text, "\r\n")) {
      Attr record = Attr::parse(line);
      readColumns(record["columns"]);
      addSchema(schemas, record["document"].text(), record["step"].text(), record["columns"]);
    }
  } catch (const Error &error) {
    fail("'{}' is not a file of schemas: {}", path, error.message);
  }
  return schemas;
}

static void record(const std::string &document, const std::string &step, const Attr &columns) {
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  static Attr schemas = pathExists(schemaRecordPath) ? readSchemas(schemaRecordPath) : Attr::dict({});
  if (schemas[document][step].print() == columns.print())
    return;
  addSchema(schemas, document, step, columns);
  OutputFile file(schemaRecordPath);
  for (const std::string &path : schemas.keys())
    for (const std::string &name : schemas[path].keys())
      file.write(Attr::dict({{"document", path}, {"step", name}, {"columns", schemas[path][name]}}).print() +
                 "\n");
  file.publish();
}

std::string sqlOf(const Attr &query, const ConnectionSettings &database, const Variables &variables) {
  auto expanded = [&](const Attr &text) {
    return query["expand"].flag() ? variables.expand(text.text()) : text.text();
  };
  std::string sql = expanded(query["sql"]);
  for (const Attr &part : query["sql"].items())
    sql += part["table"].isSet()  ? database.quoteTable(variables.expand(part["schema"].text()),
                                                        variables.expand(part["table"].text()))
           : part["name"].isSet() ? database.quote(part["name"].text())
                                  : expanded(part);
  return sql;
}

static Attr describeOn(std::shared_ptr<Connection> connection, const Attr &query, const Scope &scope,
                       const Variables &variables) {
  std::vector<Type> types;
  for (const Attr &type : query["parameters"].items())
    types.push_back(*typeNamed(type.text()));
  Attr columns = describeColumns(connection->describe(sqlOf(query, connection->settings, variables), types));
  if (columns.items().empty())
    fail("the statement gives no rows");
  Connection::keepForReuse(std::move(connection));
  if (!schemaRecordPath.empty())
    record(scope.document->settings["path"].text(), query["step"].text(), columns);
  return columns;
}

Attr askForColumns(const Attr &query, const Scope &scope, const Variables &variables) {
  std::shared_ptr<Connection> connection;
  try {
    connection = Connection::open(query["connection"], variables);
  } catch (const Error &) {
    scope.log.write(LogLevel::Error, scope.name,
                    fmt::format("Step [{}.0] failed to initialize!", query["step"].text()));
    throw;
  }
  try {
    return describeOn(std::move(connection), query, scope, variables);
  } catch (Error &error) {
    error.kind = refusedQuery;
    throw;
  }
}

bool hintsHold(const Attr &hints, const Scope &scope) {
  for (const Attr &hint : hints.items()) {
    const Attr &query = hint["query"];
    try {
      Attr columns =
          describeOn(Connection::open(query["connection"], scope.variables), query, scope, scope.variables);
      if (columns.print() == hint["columns"].print())
        continue;
    } catch (const Error &) {
      // Late binding asks again, and says where the query is.
      return false;
    }
    scope.log.write(LogLevel::Basic, scope.name,
                    fmt::format("The columns of step [{}] are not those that it was compiled for, so the "
                                "transformation is interpreted",
                                query["step"].text()));
    return false;
  }
  return true;
}

} // namespace ktrc::db
