// The columns of a step's query. With a hint the compiler goes on, and the run checks the hint before it
// starts.
#include "frontend/lowering/step_graph.h"
#include "frontend/project.h"
#include "frontend/steps/database/database_step.h"
#include "runtime/database/schemas.h"

#include <algorithm>

namespace ktrc::frontend {

/// What Spoon noted when it last looked at the query.
static Attr cachedColumns(const Setting &cache) {
  std::vector<db::Column> columns;
  for (const Setting &value : cache.all("value-meta")) {
    std::string typeText = value["type"].text();
    db::Column column{value["name"].text(), Type::Void, static_cast<int>(value["length"].integer(-1)),
                      static_cast<int>(value["precision"].integer(-1))};
    for (Type type : {Type::Boolean, Type::Integer, Type::Number, Type::BigNumber, Type::Date,
                      Type::Timestamp, Type::String, Type::Binary})
      if (typeText == kettleTypeName(type))
        column.type = type;
    if (column.type == Type::Void)
      return {};
    // Spoon writes what these types' fields report, not what the server did.
    if (column.type == Type::Binary || column.type == Type::Boolean)
      column.precision = -1;
    columns.push_back(column);
  }
  return columns.empty() ? Attr() : db::describeColumns(columns);
}

static Attr findHint(Step &step, const Attr &query) {
  Project &project = step.project();
  // A script that runs at the start may change the columns after the hint has been checked.
  if (project.binding || !project.lowering->usesHints || step.stepGraph().inlining ||
      std::ranges::any_of(step.stepGraph().vertices, runsScriptAtStart))
    return {};
  ir::Document &document = project.lowering->document;
  Attr hint = project.options.schemas[document.settings["path"].text()][step.name()];
  if (!hint.isSet())
    hint = cachedColumns(step["row-meta"]);
  if (Attr hints = document.settings["hints"]; hint.isSet() && step.copy() == 0)
    document.settings.set("hints", hints.add(Attr::dict({{"query", query}, {"columns", hint}})));
  return hint;
}

std::optional<Layout> queryColumns(Step &step, const Setting &where, Attr query, const Layout &parameters) {
  Attr types = Attr::list();
  for (const FieldMeta &parameter : parameters)
    types.add(typeName(parameter.storedType()));
  query.set("parameters", types).set("step", step.name());
  Attr columns = findHint(step, query);
  if (!columns.isSet()) {
    std::optional<std::string> answer =
        step.ask(where, "the columns of its query", [query](const Scope &scope, const Variables &variables) {
          return db::askForColumns(query, scope, variables).print();
        });
    if (!answer)
      return std::nullopt;
    columns = Attr::parse(*answer);
  }
  Row row;
  for (const db::Column &column : db::readColumns(columns)) {
    FieldMeta meta = step.newField(column.name, column.type);
    meta.length = column.length;
    meta.precision = column.precision;
    row.add(std::move(meta), ir::Ref::None);
  }
  return row.layout();
}

} // namespace ktrc::frontend
