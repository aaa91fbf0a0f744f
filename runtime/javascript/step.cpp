// What natively compiled scripts ask of their step, and of the errors that they catch.
#include "runtime/base/builtin.h"
#include "runtime/base/error.h"
#include "runtime/engine/step_run.h"
#include "runtime/job/call.h"

namespace ktrc::javascript {

static std::optional<Str> copied(Context &context, const std::string *text) {
  return text ? std::optional(context.arena.copy(*text)) : std::nullopt;
}

static Str nameOf(Context &context, const StepRun &step) noexcept { return context.arena.copy(step.name); }
static int64_t copyOf(const StepRun &step) noexcept { return step.copy; }
static std::optional<Str> variable(Context &context, const StepRun &step, Str name) noexcept {
  return copied(context, step.variables.find(name));
}
static void setVariable(StepRun &step, Str name, Str value) { step.variables.set(name, std::string(value)); }
static Str expand(Context &context, const StepRun &step, Str text) {
  return step.variables.expand(context.arena, text);
}
static std::optional<Str> parameter(Context &context, const StepRun &step, Str name) noexcept {
  return copied(context, findAssigned(step.scope->parameters, name));
}
KTRC_BUILTIN(js_step_name, nameOf, PerRun);
KTRC_BUILTIN(js_step_copy, copyOf, PerRun);
KTRC_BUILTIN(js_step_variable, variable, Reads);
KTRC_BUILTIN(js_step_set_variable, setVariable, Outside);
KTRC_BUILTIN(js_step_expand, expand, Reads);
KTRC_BUILTIN(js_parameter_value, parameter, PerRun);

static Str kindOf(Context &context, const Error &error) noexcept { return context.arena.copy(error.kind); }
static void rethrowAt(const Error &error, Str place) {
  Error placed = error;
  placed.message = std::string(place) + (error.kind.empty() ? "" : error.kind + ": ") + error.message;
  throw placed;
}
KTRC_BUILTIN(js_error_kind, kindOf, Reads);
KTRC_BUILTIN(js_rethrow_at, rethrowAt, Mutates);

} // namespace ktrc::javascript
