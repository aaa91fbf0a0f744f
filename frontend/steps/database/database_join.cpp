// Database join.
#include "frontend/steps/database/keyed_step.h"

namespace ktrc::frontend {

static void lowerDBJoin(Step &step) {
  Attr settings = databaseSettings(step);
  settings.set("sql", step["sql"].text()).set("expand", step["replace_vars"].flag());
  const Attr query = settings;
  Layout parameters;
  OperatorInput input = gatherOperands(
      step, settings,
      [&](OperandList &operands) {
        for (const Setting &parameter : step["parameter"].all("field")) {
          // A value is bound by its field's own type.
          parameter.ignore({"type"});
          operands.fields.push_back(materialize(operands.b, operands.b.field(parameter["name"])));
          parameters.push_back(operands.fields.back().meta);
        }
      },
      "DBJOIN001");
  settings.set("isOuter", step["outer_join"].flag());
  if (int64_t limit = step["rowlimit"].integer(0); limit > 0)
    settings.set("limit", limit);
  Layout columns = queryColumns(step, step["sql"], query, parameters).value_or(Layout());
  settings.set("columns", columns.size());
  step.output(addRowOperator(step, "db.join", settings, input, columns, "DBJOIN001"));
}
KTRC_STEP(DBJoin, lowerDBJoin);

} // namespace ktrc::frontend
