// Dynamic SQL row. Its template gives the columns that each row's query must have.
#include "frontend/steps/database/database_step.h"

namespace ktrc::frontend {

static void lowerDynamicSqlRow(Step &step) {
  Attr settings = databaseSettings(step);
  settings.set("sql", step["sql"].text()).set("expand", step["replace_vars"].flag());
  std::optional<Layout> columns = queryColumns(step, step["sql"], settings);
  settings.set("outer", step["outer_join"].flag())
      .set("onlyOnChange", step["query_only_on_change"].flag())
      .set("limit", step["rowlimit"].integer(0));
  OperatorInput input = withOperands(step, step.input(), [&](StageBuilder &b) {
    return std::vector{textOperand(b, b.field(step["sql_fieldname"]))};
  });
  step.output(addRowOperator(step, "db.dynamic_query", settings, input, columns.value_or(Layout()),
                             "DynamicSQLRow001"));
}
KTRC_STEP(DynamicSQLRow, lowerDynamicSqlRow);

} // namespace ktrc::frontend
