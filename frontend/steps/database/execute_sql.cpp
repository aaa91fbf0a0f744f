// Execute SQL script, and Execute row SQL script.
#include "frontend/project.h"
#include "frontend/steps/database/database_step.h"
#include "runtime/database/script.h"

namespace ktrc::frontend {

static Layout countFields(const Step &step) {
  Layout fields;
  for (std::string_view tag : {"update_field", "insert_field", "delete_field", "read_field"}) {
    FieldMeta &meta = fields.emplace_back(step.newField(step[tag].text(), Type::Integer));
    meta.length = 10;
    meta.precision = 0;
  }
  return fields;
}

/// A late-bound transformation asks for its queries' columns before its steps initialise. So its scripts run
/// while it is lowered, ahead of those questions.
static std::optional<Rows> runWhileLowering(Step &step, const Attr &settings, const Layout &counts) {
  std::optional<std::string> answer = step.ask(
      step["sql"], "what its script does",
      [settings, name = step.name(), copy = step.copy()](const Scope &scope, const Variables &variables) {
        Attr outcome = db::runScriptEarly(settings, variables);
        if (outcome.items().empty())
          scope.log.write(LogLevel::Error, scope.name,
                          fmt::format("Step [{}.{}] failed to initialize!", name, copy));
        return outcome.print();
      });
  Attr outcome = Attr::parse(answer.value_or("[]"));
  if (outcome.items().empty()) {
    step["sql"].error("failed-script", "could not run its script: " + outcome.text());
    return std::nullopt;
  }
  return step.map(step.singleRow(), [&](StageBuilder &b) {
    for (size_t i = 0; i < counts.size(); ++i)
      b.row.fields.push_back({counts[i], b.integer(outcome.items()[i].integer())});
  });
}

static void lowerScriptOnce(Step &step, const Attr &settings) {
  step.settings().ignore({"arguments", "quoteString", "set_params"});
  Layout counts = countFields(step);
  bool runsNow = step.project().binding && !settings["connection"]["transactional"].flag();
  if (std::optional<Rows> row = runsNow ? runWhileLowering(step, settings, counts)
                                        : step.source("db.script_once", settings, counts))
    step.output(step.map(*row, [](StageBuilder &b) {
      std::erase_if(b.row.fields, [](const Field &field) { return field.meta.name.empty(); });
    }));
  // Kettle never takes such a hop.
  step.hasErrorHop();
}

static void lowerExecuteSql(Step &step) {
  Attr settings = databaseSettings(step);
  settings.set("sql", step["sql"].text())
      .set("expand", step["replace_variables"].flag())
      .set("asOne", step["single_statement"].flag());
  if (!step["execute_each_row"].flag())
    return lowerScriptOnce(step, settings);

  bool binds = step["set_params"].flag(), quotesStrings = step["quoteString"].flag();
  Attr quotes = Attr::list();
  OperatorInput input = withOperands(step, step.input(), [&](StageBuilder &b) {
    std::vector<Field> operands;
    for (const Setting &argument : step["arguments"].all("argument")) {
      Field field = b.field(argument["name"]);
      quotes.add(quotesStrings && field.meta.type == Type::String);
      operands.push_back(binds ? field : textOperand(b, field));
    }
    return operands;
  });
  settings.set("binds", binds).set("quotes", quotes);
  step.output(addRowOperator(step, "db.script_per_row", settings, input, countFields(step), "ExecSQL001"));
}
KTRC_STEP(ExecSQL, lowerExecuteSql);

static void lowerExecuteRowSql(Step &step) {
  Attr settings = databaseSettings(step);
  settings.set("commit", step["commit"].text())
      .set("fromFile", step["sqlFromfile"].flag())
      .set("asOne", step["sendOneStatement"].flag(true));
  OperatorInput input = withOperands(step, step.input(), [&](StageBuilder &b) {
    return std::vector{textOperand(b, b.field(step["sql_field"]))};
  });
  step.output(addRowOperator(step, "db.script_per_row", settings, input, countFields(step), "ExecSQLRow001"));
}
KTRC_STEP(ExecSQLRow, lowerExecuteRowSql);

} // namespace ktrc::frontend
