// Lowers formulas to scalar IR.
//
// A formula's values have dynamic types, but only IF can make an expression's type differ from row to row. So
// each consumer says what it wants, and IF converts each of its branches to that.
#pragma once

#include "frontend/formula/syntax.h"
#include "frontend/lowering/stage_builder.h"

namespace ktrc::frontend::formula {

struct Operand {
  /// Void for what is always null.
  Type type;
  ir::Ref value;
  /// An Integer that Kettle holds as a BigDecimal, as it does the result of LEN.
  bool standsForDecimal = false;
};

class Lowering {
public:
  using Conversion = FunctionRef<ir::Ref(const Operand &)>;

  explicit Lowering(StageBuilder &b) : b(b) {}

  ir::Ref lower(const Expression &expression, Conversion convert);
  /// By the formula language's conversions. An Integer is truncated, and fits 32 bits.
  ir::Ref lowerAs(const Expression &expression, Type type);
  /// In its own type. The branches of an IF meet in the most general of theirs.
  Operand lower(const Expression &expression);
  ir::Ref convert(const Operand &operand, Type type, const Expression &where);

  ir::Ref zone();
  ir::Ref decimal(int64_t value);
  /// Reports an error, and gives a null to go on with.
  Operand refuse(const Expression &where, std::string_view id, std::string_view message);

  StageBuilder &b;

private:
  ir::Ref lowerIf(const Expression &call, Conversion convert);
  Operand lowerField(const Expression &field);
  Operand lowerNumber(const Expression &literal);

  ir::Ref defaultZone = ir::Ref::None;
};

/// Any function or operator but IF.
Operand lowerCall(Lowering &lowering, const Expression &call);

} // namespace ktrc::frontend::formula
