// Get table names.
#include "frontend/steps/database/database_step.h"

namespace ktrc::frontend {

static void lowerGetTableNames(Step &step) {
  Attr settings = databaseSettings(step), kinds = Attr::list();
  for (const auto &[tag, kind] : {std::pair{"includeCatalog", "CATALOG"},
                                  {"includeSchema", "SCHEMA"},
                                  {"includeTable", "TABLE"},
                                  {"includeView", "VIEW"},
                                  {"includeProcedure", "PROCEDURE"},
                                  {"includeSynonym", "SYNONYM"}})
    if (step[tag].flag())
      kinds.add(kind);
  settings.set("kinds", kinds).set("qualifies", step["addSchemaInOutput"].flag());
  if (!step["sqlcreationfieldname"].text().empty())
    step["sqlcreationfieldname"].unsupported("a field for the SQL that creates each table");

  Layout results;
  for (std::string_view tag : {"tablenamefieldname", "objecttypefieldname"})
    results.emplace_back(step.newField(step.resolved(step[tag]), Type::String)).length = 500;
  results.push_back(step.newField(step.resolved(step["issystemobjectfieldname"]), Type::Boolean));

  // Older versions misspelt the tag.
  Setting field = step[step["schemaNameField"].exists() ? "schemaNameField" : "schenameNameField"];
  step.settings().ignore({"schemaname", "schemaNameField", "schenameNameField"});
  bool isDynamic = step["dynamicSchema"].flag();
  OperatorInput input = withOperands(step, isDynamic ? step.input() : step.singleRow(), [&](StageBuilder &b) {
    return std::vector{isDynamic
                           ? textOperand(b, b.field(field))
                           : Field{step.newField("", Type::String), b.expanded(step["schemaname"].text())}};
  });
  step.output(addRowOperator(step, "db.list_objects", settings, input, results));
}
KTRC_STEP(GetTableNames, lowerGetTableNames);

} // namespace ktrc::frontend
