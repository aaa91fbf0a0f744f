// Table exists, and Column exists.
#include "frontend/steps/database/database_step.h"

namespace ktrc::frontend {

static void lowerExists(Step &step, bool ofColumn, std::string_view errorCode) {
  Attr settings = databaseSettings(step);
  settings.set("schema", step["schemaname"].text()).set("ofColumn", ofColumn);
  OperatorInput input = withOperands(step, step.input(), [&](StageBuilder &b) {
    bool isFixed = ofColumn && !step["istablenameInfield"].flag();
    std::vector operands = {isFixed
                                ? Field{step.newField("", Type::String), b.expanded(step["tablename"].text())}
                                : textOperand(b, b.field(step["tablenamefield"]))};
    if (ofColumn)
      operands.push_back(textOperand(b, b.field(step["columnnamefield"])));
    return operands;
  });
  step.settings().ignore({"tablename", "tablenamefield"});
  step.output(addRowOperator(step, "db.exists", settings, input,
                             {step.newField(step.resolved(step["resultfieldname"]), Type::Boolean)},
                             errorCode));
}

static void lowerTableExists(Step &step) { lowerExists(step, false, "TableExistsO01"); }
KTRC_STEP(TableExists, lowerTableExists);

static void lowerColumnExists(Step &step) { lowerExists(step, true, "ColumnExists001"); }
KTRC_STEP(ColumnExists, lowerColumnExists);

} // namespace ktrc::frontend
