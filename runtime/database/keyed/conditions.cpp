#include "runtime/database/keyed/conditions.h"

#include "runtime/base/ascii.h"
#include "runtime/database/sql_text.h"

#include <algorithm>

namespace ktrc::db {

using enum Comparison;

static constexpr ComparisonKind kinds[] = {
    {"=", Equal, 1, "{0} = ?"},
    // A server may be unable to tell the type of the parameter in `? IS NULL`.
    {"= ~NULL", EqualOrBothNull, 1, "({0} = ? OR ({0} IS NULL AND ? = 1))"},
    {"<>", Unequal, 1, "{0} <> ?"},
    {"!=", Unequal, 1, "{0} <> ?"},
    {"<", Less, 1, "{0} < ?"},
    {"<=", LessOrEqual, 1, "{0} <= ?"},
    {"IS NULL OR <=", NullOrLessOrEqual, 1, "({0} IS NULL OR {0} <= ?)"},
    {">", Greater, 1, "{0} > ?"},
    {">=", GreaterOrEqual, 1, "{0} >= ?"},
    {"BETWEEN", Between, 2, "{0} BETWEEN ? AND ?"},
    {"IS NULL", IsNull, 0, "{0} IS NULL"},
    {"IS NOT NULL", IsNotNull, 0, "{0} IS NOT NULL"},
    {"LIKE", Like, 1, "{0} LIKE ?"},
    {"NOT LIKE", NotLike, 1, "{0} NOT LIKE ?"},
    {"ILIKE", LikeInAnyCase, 1, "{0} ILIKE ?"},
};

const ComparisonKind *findComparison(std::string_view name) {
  for (const ComparisonKind &kind : kinds)
    if (equalsIgnoringAsciiCase(kind.name, trimAscii(name)))
      return &kind;
  return nullptr;
}

std::vector<Type> RowSql::types(std::span<const Type> operandTypes) const {
  std::vector<Type> all;
  for (const Slot &slot : slots)
    all.push_back(slot.testsNull ? Type::Integer : operandTypes[slot.operand]);
  return all;
}

Value *RowSql::gather(Arena &arena, const Value *operands) const {
  Value *values = arena.allocateArray<Value>(slots.size()), *next = values;
  for (const Slot &slot : slots)
    *next++ = slot.testsNull ? Value::ofInteger(operands[slot.operand].isNull()) : operands[slot.operand];
  return values;
}

std::vector<Condition> readConditions(const Attr &list, const ConnectionSettings &database) {
  std::vector<Condition> conditions;
  for (const Attr &item : list.items()) {
    const ComparisonKind *kind = findComparison(item["condition"].text());
    if (!kind)
      fail("'{}' is no condition", item["condition"].text());
    conditions.push_back({database.quote(item["column"].text()), kind->comparison,
                          static_cast<size_t>(item["operand"].integer()),
                          static_cast<size_t>(item["upper"].integer())});
  }
  return conditions;
}

std::vector<Slot> readSlots(const Attr &list, const ConnectionSettings &database) {
  std::vector<Slot> slots;
  for (const Attr &item : list.items())
    slots.push_back({database.quote(item["column"].text()), static_cast<size_t>(item["operand"].integer())});
  return slots;
}

RowSql allOf(std::span<const Condition> conditions) {
  RowSql sql;
  for (const Condition &condition : conditions) {
    const ComparisonKind &kind = *std::ranges::find(kinds, condition.comparison, &ComparisonKind::comparison);
    sql.text += (sql.text.empty() ? "" : " AND ") + fillPattern(kind.pattern, condition.column);
    if (kind.operands > 0)
      sql.slots.push_back({condition.column, condition.operand});
    if (kind.operands > 1)
      sql.slots.push_back({condition.column, condition.upperOperand});
    if (condition.comparison == EqualOrBothNull)
      sql.slots.push_back({condition.column, condition.operand, true});
  }
  return sql;
}

} // namespace ktrc::db
