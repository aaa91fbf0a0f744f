// Built-ins that tell a step about its run. They belong in a stage's setup.
#include "runtime/base/builtin.h"
#include "runtime/engine/program.h"
#include "runtime/io/path.h"
#include "runtime/rows/shared_in_run.h"
#include "runtime/time/time_zone.h"

#include <algorithm>

namespace ktrc {

/// The same for every step of the run.
static Date startTime(Context &context, const StepRun &step) {
  return sharedInRun(context, step, "start", Date{currentMillis()});
}
KTRC_BUILTIN(run_start_time, startTime, Reads);

static int64_t recorded(const StepRun &step, bool isOfJob, Str variable, int64_t otherwise) {
  const Scope *scope = step.scope;
  while (scope && isOfJob && !scope->document->isJob)
    scope = scope->parent;
  bool hasRecord = scope && scope->document->settings["logTables"].isSet();
  return hasRecord ? std::atoll(scope->snapshot().get(variable).c_str()) : otherwise;
}
KTRC_BUILTIN(run_recorded, recorded, PerRun);

static bool hasCaller(const StepRun &step) noexcept { return step.scope->parent != nullptr; }
KTRC_BUILTIN(run_has_caller, hasCaller, PerRun);

static Str fileName(Context &context, const StepRun &step) {
  return context.arena.copy(localPath(step.variables.get("Internal.Transformation.Filename.Directory")) +
                            "/" + step.variables.get("Internal.Transformation.Filename.Name"));
}
KTRC_BUILTIN(run_file_name, fileName, PerRun);

static std::optional<Str> argument(Context &context, const StepRun &step, int64_t index) noexcept {
  const std::vector<std::string> &arguments = step.scope->arguments;
  if (static_cast<size_t>(index) >= arguments.size())
    return std::nullopt;
  return context.arena.copy(arguments[index]);
}
KTRC_BUILTIN(run_argument, argument, PerRun);

/// A member of what the caller handed over, or one of its counters, by name. Zero if there is no caller.
static int64_t previousResult(const StepRun &step, Str name) noexcept {
  const Result *result = step.scope->previous;
  if (!result)
    return 0;
  int64_t rows = 0;
  for (const RowSpan &span : result->rows)
    rows += static_cast<int64_t>(span.count);
  const std::pair<Str, int64_t> members[] = {{"succeeded", result->succeeded},
                                             {"stopped", result->stopped},
                                             {"status", result->exitStatus},
                                             {"errors", result->errors},
                                             {"rows", rows},
                                             {"files", std::ssize(result->files)}};
  for (auto [member, value] : members)
    if (member == name)
      return value;
  const auto *counter = std::ranges::find(counterNames, name);
  return counter == counterNames.end() ? 0 : result->lines.values[counter - counterNames.begin()];
}
KTRC_BUILTIN(run_previous_result, previousResult, PerRun);

} // namespace ktrc
