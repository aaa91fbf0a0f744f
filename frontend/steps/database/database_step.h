// What the steps that use a database share. Their operators derive from runtime/database/database_operator.h.
#pragma once

#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"

namespace ktrc::frontend {

/// An operator's `connection`. Call it first, even in a step that goes on to fail or to be late-bound, since
/// it links the driver.
Attr databaseSettings(Step &step);
/// The same with `schema`, `table` and `commit`, for a RowWriter. Where a commit size of zero means that each
/// row commits, give "1" for `ifZero`.
Attr writerSettings(Step &step, const Setting &schema, const Setting &table, const Setting &commit,
                    std::string_view ifZero = "0");

/// The field as Kettle binds it to a parameter: empty text is null, and a Number is rounded to its precision.
Field boundValue(StageBuilder &b, const Field &field);
/// The field's text, by its own mask.
Field textOperand(StageBuilder &b, const Field &field);

using Operands = FunctionRef<std::vector<Field>(StageBuilder &b)>;

/// Puts the operands, which `boundValue` is applied to, in front of each row. With an error code, a row whose
/// operands cannot be computed takes the error hop.
OperatorInput withOperands(Step &step, const Rows &rows, Operands operands, std::string_view errorCode = {});
/// Adds an operator whose output is an error message, then the `results`, then the carried columns, as a
/// RowWriter's is. Rejected rows take the error hop, which the step supports if it has an error code. The
/// others are returned, with those results that have a name after the input's fields.
Rows addRowOperator(Step &step, std::string_view kind, Attr settings, const OperatorInput &input,
                    const Layout &results, std::string_view errorCode = {});

/// The columns of a query, which has `connection`, `sql` and perhaps `expand`: from a hint, or else from the
/// server. Nothing if the transformation is to be late-bound, or after an error. Ask only once in a step.
/// runtime/database/schemas.h tells how the SQL can hold quoted names.
std::optional<Layout> queryColumns(Step &step, const Setting &where, Attr query,
                                   const Layout &parameters = {});

} // namespace ktrc::frontend
