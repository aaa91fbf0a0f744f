// The columns of queries, as late binding asks for them and as hints foretell them.
//
// A query is `{connection, sql, expand, parameters, step}`, where the parameters are names of types. Columns
// are a list of `[name, type, length, precision]`.
#pragma once

#include "runtime/database/driver.h"

namespace ktrc::db {

Attr describeColumns(std::span<const Column> columns);
std::vector<Column> readColumns(const Attr &columns);

/// A `sql` that is a list is its parts joined, where `{schema, table}` and `{name}` stand for quoted names.
std::string sqlOf(const Attr &query, const ConnectionSettings &database, const Variables &variables);
/// The `kind` of the error for a query that a reachable server refuses. Kettle meets that only after its
/// start.
constexpr std::string_view refusedQuery = "refused query";
/// Asks the server, and notes the answer if the run records schemas. Throws if there is none.
Attr askForColumns(const Attr &query, const Scope &scope, const Variables &variables);
/// Whether the server agrees with each `{query, columns}` that a transformation was compiled with.
bool hintsHold(const Attr &hints, const Scope &scope);

/// Reads what `--record-schemas` wrote: columns by step, by document.
Attr readSchemas(const std::string &path);

} // namespace ktrc::db
