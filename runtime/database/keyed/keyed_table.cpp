#include "runtime/database/keyed/keyed_table.h"

#include "runtime/base/ascii.h"
#include "runtime/database/keyed/table_traits.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ktrc::db {

/// The columns that the plan names, by their quoted names.
static std::map<std::string, Column> describeUsed(Connection &connection, const std::string &table,
                                                  const TablePlan &plan) {
  Search used{table, plan.read};
  for (const Condition &condition : plan.key)
    used.columns.push_back(condition.column);
  for (const ChangePlan &change : plan.changes)
    for (const Slot &value : change.values)
      if (change.kind == ChangePlan::Kind::Update)
        used.columns.push_back(value.column);
  std::ranges::sort(used.columns);
  used.columns.erase(std::ranges::unique(used.columns).begin(), used.columns.end());
  std::vector<Column> described = connection.describe(used.select());
  std::map<std::string, Column> columns;
  for (size_t i = 0; i < used.columns.size(); ++i)
    columns[used.columns[i]] = described.at(i);
  return columns;
}

/// A quoted name may be another spelling of a plain one.
static bool mayBeSameColumn(std::string a, std::string b) {
  auto isQuote = [](char c) { return c == '"' || c == '`'; };
  std::erase_if(a, isQuote);
  std::erase_if(b, isQuote);
  return equalsIgnoringAsciiCase(a, b);
}

/// Whether the rows that the change leaves behind still meet the condition.
static bool preserves(const ChangePlan &change, const Condition &condition) {
  bool isStored = false;
  for (const Slot &value : change.values)
    if (mayBeSameColumn(value.column, condition.column)) {
      if (!condition.isEquality() || value.operand != condition.operand)
        return false;
      isStored = true;
    }
  return isStored || change.kind != ChangePlan::Kind::Insert;
}

/// Whether the column keeps apart the values that `footprint` does.
static bool keepsApart(const Column &column, Type type) {
  if (type == Type::String)
    return column.type == Type::String && column.length > 0;
  return (type == Type::Integer || type == Type::Number) &&
         (column.type == Type::Integer || column.type == Type::BigNumber);
}

KeyedTable::KeyedTable(Connection &connection, const TablePlan &plan)
    : name(connection.settings.quoteTable(plan.schema, plan.table)),
      isMySql(connection.dialect().family == Family::MySql) {
  if (plan.table.empty())
    fail("no table is named");
  std::map<std::string, Column> columns = describeUsed(connection, name, plan);
  for (const std::string &column : plan.read)
    readTypes.push_back(columns[column].type);
  finder.emplace(connection, Search{name, plan.read, readTypes, plan.key}, plan.operandTypes);

  TableTraits traits = inspectTable(connection, plan.schema, plan.table);
  for (const Condition &condition : plan.key) {
    const Column &column = columns[condition.column];
    if (traits.isPlain && condition.isEquality() && !traits.loose.contains(column.name) &&
        keepsApart(column, plan.operandTypes[condition.operand]) &&
        std::ranges::all_of(plan.changes,
                            [&](const ChangePlan &change) { return preserves(change, condition); }))
      keyParts.push_back(
          {condition.operand, plan.operandTypes[condition.operand], traits.counting.contains(column.name)});
  }

  for (const ChangePlan &planned : plan.changes) {
    Change &change = changes.emplace_back(connection, name, planned, plan.operandTypes);
    if (planned.kind != ChangePlan::Kind::Update)
      continue;
    for (const Condition &condition : planned.conditions)
      change.joinsRows &= preserves(planned, condition);
    for (const Slot &value : planned.values) {
      const Column &column = columns[value.column];
      bool isKey = std::ranges::count(planned.conditions, value.column, &Condition::column) > 0;
      // Whether a unique value is free depends on the order of rows, and CASE gives all decimals one scale.
      if ((traits.unique.contains(column.name) && !isKey) ||
          (plan.operandTypes[value.operand] == Type::BigNumber && column.type == Type::String))
        change.joinsRows = false;
    }
  }
}

std::optional<uint64_t> KeyedTable::footprint(const Value *operands) const {
  if (keyParts.empty())
    return std::nullopt;
  uint64_t hash = 0;
  auto mix = [&](uint64_t part) { hash = (std::rotl(hash, 23) + part + 1) * 0x9E3779B97F4A7C15; };
  for (const auto &[operand, type, replacesZero] : keyParts) {
    Value value = operands[operand];
    if (type == Type::String) {
      // Case and blanks may not count. In MySQL, other text may equal ASCII, as `ß` does `ss`.
      for (char c : value.text())
        if (isMySql && (c < ' ' || c > '~'))
          return std::nullopt;
        else if (c != ' ')
          mix(static_cast<uint8_t>(asciiLower(c)));
      mix(0);
      continue;
    }
    // The column would round a fraction.
    double number = value.isNull()         ? 0
                    : type == Type::Number ? value.number
                                           : static_cast<double>(value.integer);
    if (number != std::trunc(number) || (replacesZero && number == 0))
      return std::nullopt;
    mix(std::rotl(std::bit_cast<uint64_t>(number + 0.0), 32));
  }
  return hash;
}

} // namespace ktrc::db
