// Runs the script of a job entry, and shows it the job.
#include "runtime/base/builtin.h"
#include "runtime/engine/program.h"
#include "runtime/engine/transformation_run.h"
#include "runtime/job/entry.h"

namespace ktrc::javascript {

static bool evaluate(EntryRun &run) {
  const Document &script = run.job.program->documents[run.settings["document"].integer()];
  Scope scope{.program = run.job.program,
              .document = &script,
              .parent = &run.job,
              .name = run.name,
              .variables = run.variables,
              .log = run.job.log,
              .previous = &run.result,
              .result = {.succeeded = false}};
  run.result.errors = executeTransformation(script.transformation, scope).errors > 0;
  return scope.result.succeeded;
}
KTRC_ENTRY(js_evaluate, evaluate);

static void setOutcome(const StepRun &step, bool outcome) noexcept { step.scope->result.succeeded = outcome; }
static Str jobName(Context &context, const StepRun &step) noexcept {
  return context.arena.copy(step.scope->parent->name);
}
static std::optional<Str> jobVariable(Context &context, const StepRun &step, Str name) {
  Variables variables = step.scope->parent->snapshot();
  const std::string *value = variables.find(name);
  return value ? std::optional(context.arena.copy(*value)) : std::nullopt;
}
static void setJobVariable(const StepRun &step, Str name, Str value, bool isSet) {
  step.scope->parent->setVariable(Reach::Current, name, isSet ? std::optional(value) : std::nullopt);
}
KTRC_BUILTIN(js_set_outcome, setOutcome, Outside);
KTRC_BUILTIN(js_job_name, jobName, PerRun);
KTRC_BUILTIN(js_job_variable, jobVariable, Reads);
KTRC_BUILTIN(js_set_job_variable, setJobVariable, Outside);

} // namespace ktrc::javascript
