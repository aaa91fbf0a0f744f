// The conditions by which a step picks a table's rows, and SQL whose parameters come from a row's operands.
#pragma once

#include "runtime/database/connection.h"

namespace ktrc::db {

/// A parameter: which operand it takes, and the quoted column that it is compared with or stored in.
struct Slot {
  std::string column;
  size_t operand = 0;
  /// It takes 1 if the operand is null, and else 0.
  bool testsNull = false;
};

struct RowSql {
  std::vector<Type> types(std::span<const Type> operandTypes) const;
  /// The parameters for one row.
  Value *gather(Arena &arena, const Value *operands) const;

  std::string text;
  std::vector<Slot> slots;
};

enum class Comparison : uint8_t {
  Equal,
  EqualOrBothNull,
  Unequal,
  Less,
  LessOrEqual,
  NullOrLessOrEqual,
  Greater,
  GreaterOrEqual,
  Between,
  IsNull,
  IsNotNull,
  Like,
  NotLike,
  LikeInAnyCase,
};

struct ComparisonKind {
  /// As settings spell it.
  std::string_view name;
  Comparison comparison;
  size_t operands;
  std::string_view pattern;
};

/// Null for an unknown name.
const ComparisonKind *findComparison(std::string_view name);

struct Condition {
  bool isEquality() const {
    return comparison == Comparison::Equal || comparison == Comparison::EqualOrBothNull;
  }

  /// Quoted. It stands on the left.
  std::string column;
  Comparison comparison = Comparison::Equal;
  size_t operand = 0, upperOperand = 0;
};

/// Takes a list of `{column, condition, operand, upper}`.
std::vector<Condition> readConditions(const Attr &list, const ConnectionSettings &database);
/// Takes a list of `{column, operand}`.
std::vector<Slot> readSlots(const Attr &list, const ConnectionSettings &database);
/// What follows WHERE.
RowSql allOf(std::span<const Condition> conditions);

} // namespace ktrc::db
