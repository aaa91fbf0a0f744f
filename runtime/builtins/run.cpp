// Built-ins that concern the run rather than values: the step, its log, errors and stops.
#include "runtime/base/builtin.h"
#include "runtime/engine/morsel.h"

namespace ktrc {

static StepRun &stepAt(Context &context, int64_t index) noexcept { return context.morsel->steps[index]; }
KTRC_BUILTIN(step_at, stepAt, PerRun);

static Str expand(Context &context, const StepRun &step, Str text) {
  return step.variables.expand(context.arena, text);
}
KTRC_BUILTIN(step_expand, expand, PerRun);

static bool showsLevel(const StepRun &step, int64_t level) noexcept {
  return step.scope->log.shows(static_cast<LogLevel>(level));
}
static void logLine(Context &context, const StepRun &step, int64_t level, Str text) {
  context.morsel->log(step, static_cast<LogLevel>(level), text);
}
KTRC_BUILTIN(log_shows, showsLevel, PerRun);
KTRC_BUILTIN(log_line, logLine, Mutates);

static void stopRun(int64_t severity, std::optional<Str> message) {
  throw Error(std::string(message.value_or("")), static_cast<Severity>(severity));
}
static void failRow(std::optional<Str> message) { throw Error(std::string(message.value_or(""))); }
KTRC_BUILTIN(run_stop, stopRun, Mutates);
KTRC_BUILTIN(run_fail, failRow, Mutates);

static Str errorMessage(Context &context, const Error &error) noexcept {
  return context.arena.copy(error.message);
}
static std::optional<Str> errorField(Context &context, const Error &error) noexcept {
  return error.field.empty() ? std::nullopt : std::optional(context.arena.copy(error.field));
}
static void rethrow(const Error &error) { throw Error(error); }
KTRC_BUILTIN(error_message, errorMessage, Reads);
KTRC_BUILTIN(error_field, errorField, Reads);
KTRC_BUILTIN(error_rethrow, rethrow, Mutates);

} // namespace ktrc
