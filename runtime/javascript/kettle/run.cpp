// Kettle's functions that concern the run: its variables, its name and its log.
#include "runtime/base/ascii.h"
#include "runtime/base/builtin.h"
#include "runtime/engine/morsel.h"
#include "runtime/text/wtf8.h"

#include <cstdio>

namespace ktrc::javascript {

static Str getVariable(Context &context, const StepRun &step, Str name, Str fallback) noexcept {
  const std::string *value = step.variables.find(name);
  return value ? context.arena.copy(*value) : fallback;
}
KTRC_BUILTIN(kettle_get_variable, getVariable, Reads);

static Str getEnvironmentVariable(Context &context, const StepRun &step, Str name) noexcept {
  return getVariable(context, step, name, name.substr(0, 0));
}
KTRC_BUILTIN(kettle_get_environment_variable, getEnvironmentVariable, Reads);

static void setVariable(StepRun &step, Str name, Str value, Str scope) {
  constexpr Reach reaches[] = {Reach::ParentJob, Reach::GrandParentJob, Reach::RootJob, Reach::Process};
  size_t index = scope.size() == 1 ? Str("pgrs").find(scope[0]) : Str::npos;
  if (index == Str::npos)
    fail("setVariable: the scope must be \"p\", \"g\", \"r\" or \"s\", but is \"{}\"", scope);
  step.variables.set(name, std::string(value));
  step.scope->setVariable(reaches[index], name, value);
}
KTRC_BUILTIN(kettle_set_variable, setVariable, Outside);

/// Only runs that start later see it.
static void setEnvironmentVariable(Str name, Str value) { Scope().setVariable(Reach::Process, name, value); }
KTRC_BUILTIN(kettle_set_environment_variable, setEnvironmentVariable, Outside);

static Str transformationName(Context &context, const StepRun &step) noexcept {
  return context.arena.copy(step.scope->name);
}
KTRC_BUILTIN(kettle_transformation_name, transformationName, PerRun);

static void logAt(Context &context, const StepRun &step, Str level, Str text) {
  // In the order of LogLevel.
  size_t index = level.size() == 1 ? Str("embldr").find(asciiLower(level[0])) : Str::npos;
  if (index != Str::npos && step.scope->log.shows(static_cast<LogLevel>(index + 1)))
    context.morsel->log(step, static_cast<LogLevel>(index + 1), text);
}
static void logDebug(Context &context, const StepRun &step, Str text) { logAt(context, step, "d", text); }
KTRC_BUILTIN(kettle_log_at, logAt, Mutates);
KTRC_BUILTIN(kettle_log_debug, logDebug, Mutates);

template <bool endsLine>
static void print(Context &context, std::span<const Value> parts) {
  std::string line;
  for (const Value &part : parts)
    line += toUtf8(context.arena, part.text());
  if (endsLine)
    line += '\n';
  if (std::fwrite(line.data(), 1, line.size(), stdout) != line.size() || std::fflush(stdout) != 0)
    failWithErrno("write to", "the standard output");
}
KTRC_BUILTIN(kettle_print, print<false>, Outside);
KTRC_BUILTIN(kettle_print_line, print<true>, Outside);

/// Only Spoon can show a dialog.
static Str alert(Context &context, std::span<const Value>) noexcept { return context.arena.copy(Str()); }
KTRC_BUILTIN(kettle_alert, alert, Pure);

} // namespace ktrc::javascript
