#include "runtime/database/inserter.h"

#include "runtime/database/sql_text.h"

#include <algorithm>
#include <bit>

namespace ktrc::db {

std::string Inserter::sqlFor(size_t rows) const {
  return fmt::format("{} INTO {} ({}) VALUES {}", target.verb, target.table, joined(target.columns),
                     placeholderRows(target.columns.size(), rows));
}

Statement &Inserter::single(bool returnsKey) const {
  return connection.prepare(sqlFor(1).append(returnsKey ? connection.dialect().keyClause : ""), target.types);
}

void Inserter::insertJoined(std::span<const Value *const> rows) {
  constexpr size_t mostRows = 512, mostBytes = size_t{1} << 19;
  const size_t width = target.types.size();
  std::vector<Value> values;
  while (!rows.empty()) {
    values.clear();
    size_t count = 0, room = std::min({rows.size(), mostRows, connection.dialect().mostParameters / width});
    for (size_t bytes = 0; count < room && bytes < mostBytes; ++count)
      for (size_t i = 0; i < width; ++i) {
        values.push_back(rows[count][i]);
        bytes += holdsBytes(target.types[i]) ? rows[count][i].size : 0;
      }
    // Powers of two keep the number of statements small.
    count = std::bit_floor(count);
    Statement *&statement = joinedStatements[count];
    if (!statement) {
      std::vector<Type> types;
      for (size_t row = 0; row < count; ++row)
        types.insert(types.end(), target.types.begin(), target.types.end());
      statement = &connection.prepare(sqlFor(count), types);
    }
    connection.run(*statement, values.data());
    rows = rows.subspan(count);
  }
}

void Inserter::insert(std::span<const Value *const> rows) {
  constexpr size_t fewestToLoad = 8;
  failedRow.reset();
  if (inBulk || rows.size() >= fewestToLoad) {
    connection.withSession([&](Session &session) {
      if (!loader)
        loader = session.loader(target, inBulk);
      if (*loader)
        (*loader)->load(rows, failedRow);
    });
    if (*loader)
      return;
  }
  if (connection.dialect().joinsInserts && !target.types.empty())
    return insertJoined(rows);
  std::vector<Call> calls;
  Statement &statement = single();
  for (const Value *row : rows)
    calls.push_back({&statement, row});
  failedRow = 0;
  connection.runEach(calls, [&](size_t done, Cursor &) { failedRow = done + 1; });
  failedRow.reset();
}

} // namespace ktrc::db
