// Table input.
#include "frontend/steps/database/database_step.h"
#include "runtime/database/sql_text.h"

namespace ktrc::frontend {

static void lowerTableInput(Step &step) {
  Attr settings = databaseSettings(step);
  settings.set("sql", step["sql"].text()).set("expand", step["variables_active"].flag());
  // Lazy conversion gives the same text, and the server always has the last word on the columns.
  step.settings().ignore({"lazy_conversion_active", "cached_row_meta_active", "row-meta"});
  std::string limit = step["limit"].text();
  bool eachRow = step["execute_each_row"].flag();

  std::vector<OperatorInput> inputs;
  Layout parameters;
  if (!step["lookup"].text().empty()) {
    inputs.push_back({step.map(step.inputFrom(step["lookup"]), [](StageBuilder &b) {
      for (Field &field : b.row.fields)
        field = boundValue(b, field);
    })});
    // The fields of several rows may make up the parameters.
    const Layout &fields = inputs[0].rows.layout;
    size_t count = db::findPlaceholders(step["sql"].text(), db::dialectOf(db::Family::Other)).size();
    do
      parameters.insert(parameters.end(), fields.begin(), fields.end());
    while (!eachRow && !fields.empty() && parameters.size() + fields.size() <= count);
  }
  std::optional<Layout> columns = queryColumns(step, step["sql"], settings, parameters);
  // Kettle runs a query for each row only if there are rows.
  if (eachRow && inputs.empty())
    return step.output({{}, columns.value_or(Layout())});
  settings.set("limit", limit).set("eachRow", eachRow).set("source", step["lookup"].text());
  if (columns)
    step.output(step.addOperator("db.query", settings, inputs, {{*columns}}).front());
}
KTRC_STEP(TableInput, lowerTableInput);

} // namespace ktrc::frontend
