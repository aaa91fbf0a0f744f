// How a Calculator function is added: one row, beside the code that lowers it.
//
//   static ir::Ref lowerAbs(Calculation &c) { return c.builder.call("number.abs", {c.as(0, Type::Number)}); }
//   KTRC_CALCULATOR_FUNCTION(ABS, Number, 1, lowerAbs);
//
// A function may give a value of any type. The step converts it to the declared type, by the row's mask.
#pragma once

#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"

#include <array>

namespace ktrc::frontend {

struct Calculation {
  StageBuilder &builder;
  /// The `<calculation>` element.
  Setting settings;
  /// The field being made.
  FieldMeta target;
  /// A, B and C, with any lazy conversion carried out. One that the row leaves out is a null of type Void.
  std::array<Field, 3> operands;
  /// The step's "throw an error on non-existing files".
  bool failIfNoFile;

  Type typeOf(size_t operand) const { return operands[operand].meta.type; }
  ir::Ref value(size_t operand) const { return operands[operand].value; }
  ir::Ref as(size_t operand, Type type) const { return valueAs(builder, operands[operand], type); }
  /// Reports that the function does not work on the operand's type, and gives a null to go on with.
  ir::Ref refuse(size_t operand) const;
};

struct CalculatorFunction {
  /// The `<calc_type>` in the file.
  std::string_view name;
  /// The field's type when the row declares none.
  Type defaultType;
  /// How many of A, B and C the row must name.
  unsigned requiredOperands;
  ir::Ref (*lower)(Calculation &calculation);
};

} // namespace ktrc::frontend

#define KTRC_CALCULATOR_FUNCTION(name, defaultType, requiredOperands, ...)                                   \
  KTRC_TABLE_ROW(ktrc_calculator_functions, ::ktrc::frontend::CalculatorFunction)                            \
  calculator_##name = {#name, ::ktrc::Type::defaultType, requiredOperands, __VA_ARGS__}
