// Set variables: from its only row, or from the defaults if no row comes.
#include "frontend/children.h"
#include "frontend/lowering/step.h"
#include "frontend/lowering/values.h"
#include "runtime/engine/scope.h"

namespace ktrc::frontend {

/// Guesses the variable's value, for finding children, from its default or the text that a field of its name
/// starts from.
static void guessValue(const Step &step, const Setting &line) {
  learnValue(step.project(), line["variable_name"], line["default_value"]);
  for (const Setting &other : step.document().all("step")) {
    std::string type = other["type"].text();
    if (type != "GetVariable" && type != "Constant" && type != "RowGenerator")
      continue;
    for (const Setting &field : other["fields"].all("field"))
      if (sameName(field["name"].text(), line["field_name"].text()))
        learnValue(step.project(), line["variable_name"],
                   field[type == "GetVariable" ? "variable" : "nullif"]);
  }
}

static void lowerSetVariable(Step &step) {
  std::vector<Setting> lines = step["fields"].all("field");
  for (const Setting &line : lines)
    guessValue(step, line);
  bool usesMasks = step["use_formatting"].flag();
  step.transform([&](StageBuilder &b) {
    auto assign = [&](const Setting &line, ir::Ref value) {
      constexpr Reach reaches[] = {Reach::Process, Reach::ParentJob, Reach::GrandParentJob, Reach::RootJob};
      Reach reach = reaches[line["variable_type"].choice({"JVM", "PARENT_JOB", "GP_JOB", "ROOT_JOB"})];
      std::string name = line["variable_name"].text();
      if (name.empty())
        line["variable_name"].error("missing-setting", "has a line that names no variable");
      b.call("variable.assign",
             {b.currentStep(), b.integer(static_cast<int64_t>(reach)), b.string(name), value});
    };

    ir::Ref sawRow = b.state([&] { return b.boolean(false); });
    b.when(b.get(sawRow),
           [&] { b.call("run.fail", {b.string("only one input row was expected, and at least two came")}); });
    b.set(sawRow, b.boolean(true));
    for (const Setting &line : lines) {
      // With no hop, the step only sets its defaults.
      line.ignore({"field_name", "variable_name", "variable_type"});
      if (step.sourceNames().empty())
        continue;
      Field field = b.field(line["field_name"]);
      assign(line, usesMasks ? valueAs(b, field, Type::String) : compatibleText(b, field));
    }

    b.atFinish([&] {
      b.when(b.call("boolean.not", {b.get(sawRow)}), [&] {
        for (const Setting &line : lines)
          if (!line["default_value"].text().empty())
            assign(line, b.expanded(line["default_value"].text()));
      });
    });
  });
}
KTRC_STEP(SetVariable, lowerSetVariable);

} // namespace ktrc::frontend
