// A JavaScript step or job entry as read from its file, and the two tiers that can run it.
#pragma once

#include "frontend/javascript/ast.h"
#include "frontend/lowering/step.h"

namespace ktrc::frontend::js {

/// One tab of the step's editor.
struct Script {
  /// After a syntax error `tree` is absent. The error is reported only if the script `runs`.
  Script(std::string name, const Setting &setting, bool runs);

  Location locationOf(const Node &node) const;

  std::string name;
  Setting setting;
  std::string source;
  Node tree;
  /// Where E4X first occurs. Such a script has no tree either.
  std::optional<Location> xmlAt;
};

/// A variable that becomes a field.
struct ResultField {
  Setting setting;
  std::string variable;
  /// In the output row. It lies within the input if the field is replaced.
  size_t position;
};

struct ScriptStep {
  /// Whether Kettle gives the field a variable, which it does if the name occurs anywhere in the main script.
  bool binds(const FieldMeta &field) const {
    return main && main->source.find(field.name) != std::string::npos;
  }

  /// Every tab, also those that only LoadScriptFromTab reaches, which may not have parsed.
  std::vector<std::unique_ptr<Script>> tabs;
  /// Each may be null.
  const Script *start = nullptr;
  const Script *main = nullptr;
  const Script *end = nullptr;
  /// Fields are Kettle 2's Value objects.
  bool isCompatible = false;
  /// A job entry: it runs once, on a row with no fields, and sees `parent_job` but none of Kettle's
  /// functions. The output's one field is the truth of the script's last expression.
  bool isJobEntry = false;
  Layout input;
  Layout output;
  std::vector<ResultField> results;
};

/// Why a script cannot be native.
struct Obstacle {
  Location location;
  /// It completes "the script uses ...".
  std::string what;
};

/// Chooses the tier, and lowers the step from `rows` to the rows returned.
Rows lowerScript(Step &step, const Rows &rows, const ScriptStep &script);

/// Adds nothing to the step if it meets an obstacle.
std::optional<Obstacle> lowerNatively(Step &step, const Rows &rows, const ScriptStep &script, Rows &output);
/// Runs the script on the embedded engine. `reason` is what kept it from the native tier.
Rows lowerOnEngine(Step &step, const Rows &rows, const ScriptStep &script, const Obstacle &reason);

/// The code that a failed script sends down an error hop.
constexpr std::string_view scriptErrorCode = "SCR-001";
/// Reports what no tier could run, whatever the input's fields are.
void checkOnEngine(Step &step, const ScriptStep &script);

} // namespace ktrc::frontend::js
