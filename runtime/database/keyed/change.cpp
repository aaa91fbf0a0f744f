#include "runtime/database/keyed/change.h"

#include "runtime/database/sql_text.h"

namespace ktrc::db {

using Kind = ChangePlan::Kind;

static std::string assignments(std::span<const Slot> values) {
  std::vector<std::string> parts;
  for (const Slot &value : values)
    parts.push_back(value.column + " = ?");
  return joined(parts);
}

Change::Change(Connection &connection, const std::string &table, ChangePlan given,
               std::span<const Type> operandTypes)
    : plan(std::move(given)), sql{"", plan.values}, connection(connection), table(table),
      where(allOf(plan.conditions)) {
  sql.slots.insert(sql.slots.end(), where.slots.begin(), where.slots.end());
  types = sql.types(operandTypes);
  joinsRows = plan.generatedKey.empty() && !types.empty();
  if (plan.kind == Kind::Insert) {
    InsertTarget target{table, {}, types};
    for (const Slot &value : plan.values)
      target.columns.push_back(value.column);
    sql.text = inserter.emplace(connection, std::move(target)).sqlFor(1);
    if (!plan.generatedKey.empty())
      sql.text += connection.dialect().family == Family::PostgreSql
                      ? " RETURNING " + plan.generatedKey
                      : std::string(connection.dialect().keyClause);
  } else if (plan.kind == Kind::Update) {
    sql.text = fmt::format("UPDATE {} SET {} WHERE {}", table, assignments(plan.values), where.text);
  } else {
    sql.text = fmt::format("DELETE FROM {} WHERE {}", table, where.text);
  }
  statement = &connection.prepare(sql.text, types);
}

RowGroup Change::groupStatement() const {
  RowGroup made;
  made.add(plan.kind == Kind::Update ? "UPDATE " + table + " SET " : "DELETE FROM " + table);
  for (size_t i = 0; i < plan.values.size(); ++i) {
    made.add((i > 0 ? ", " : "") + plan.values[i].column + " = CASE");
    for (size_t row = 0; row < groupSize; ++row) {
      made.add(" WHEN " + where.text, row, plan.values.size(), where.slots.size());
      made.add(" THEN ?", row, i, 1);
    }
    made.add(" END");
  }
  made.add(" WHERE ");
  made.addAnyOf(where, plan.values.size());
  return made;
}

void Change::applyToAll(ParameterRows rows) {
  if (inserter)
    return inserter->insert(rows);
  if (batchingOf(connection.settings) == Batching::Groups) {
    if (!group)
      group = groupStatement();
    return group->run(connection, types, rows);
  }
  if (!arrays)
    arrays.emplace(connection, table, sql, types);
  std::string start = plan.kind == Kind::Update ? fmt::format("UPDATE {} SET {} FROM", table,
                                                              arrays->rewrite(assignments(plan.values)))
                                                : fmt::format("DELETE FROM {} USING", table);
  arrays->run(
      fmt::format("{} {} WHERE {}", start, arrays->source(), arrays->rewrite(where.text, plan.values.size())),
      rows);
}

} // namespace ktrc::db
