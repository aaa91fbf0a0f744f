// Simple evaluation.
#include "frontend/jobs/entry.h"

namespace ktrc::frontend {

static void lowerSimpleEvaluation(Entry &entry) {
  // The dialog keeps the settings of every kind of test.
  entry.element.ignore({"fieldname", "variablename", "successwhenvarset", "successcondition",
                        "successnumbercondition", "successbooleancondition"});
  entry.call("value.evaluate")
      .choice("type", "fieldtype", {"string", "number", "datetime", "boolean"})
      .text("mask", "mask");
  if (entry["valuetype"].choice({"field", "variable"}) == 0)
    entry.set("field", entry["fieldname"].text());
  else
    entry.text("variable", "variablename").flag("testIfSet", "successwhenvarset");

  entry.comparison().set("needsProperRange", true);
  std::string type = entry.lowered.settings["type"].text();
  if (type == "string")
    entry.choice("condition", "successcondition",
                 {"equal", "different", "contains", "notcontains", "startswith", "notstatwith", "endswith",
                  "notendwith", "regexp", "inlist", "notinlist"});
  else if (type == "boolean")
    entry.choice("condition", "successbooleancondition", {"true", "false"});
}
KTRC_JOB_ENTRY(SIMPLE_EVAL, lowerSimpleEvaluation);

} // namespace ktrc::frontend
