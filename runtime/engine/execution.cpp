#include "runtime/engine/execution.h"

#include "runtime/engine/stage_operator.h"
#include "runtime/job/call.h"

#include <algorithm>

namespace ktrc {

static void giveVariables(StepRun &step, const StepPlan &plan, const Variables &variables) {
  step.variables = variables;
  step.variables.set("Internal.Step.Name", plan.name);
  step.variables.set("Internal.Step.CopyNr", std::to_string(step.copy));
  if (!plan.partition.empty()) {
    step.variables.set("Internal.Step.Partition.ID", plan.partition);
    step.variables.set("Internal.Step.Partition.Number", std::to_string(step.copy));
  }
  if (step.copies > 1) {
    step.variables.set("Internal.Step.Unique.Number", std::to_string(step.copy));
    step.variables.set("Internal.Step.Unique.Count", std::to_string(step.copies));
  }
}

static std::vector<StepRun> startSteps(const TransformationPlan &plan, Scope &scope) {
  std::vector<StepRun> steps;
  steps.reserve(plan.steps.size());
  for (const StepPlan &step : plan.steps) {
    auto index = static_cast<uint32_t>(steps.size());
    giveVariables(steps.emplace_back(StepRun{&scope, index, step.name, step.copy, step.copies}), step,
                  scope.variables);
  }
  if (!scope.document)
    return steps;
  // The steps of an inlined transformation have its variables.
  for (const Attr &mapping : scope.document->settings["mappings"].items()) {
    Variables variables = mappingVariables(steps[mapping["step"].integer()].variables, mapping);
    for (int64_t i = mapping["first"].integer(); i < mapping["end"].integer(std::ssize(steps)); ++i)
      giveVariables(steps[i], plan.steps[i], variables);
  }
  return steps;
}

Execution::Execution(const TransformationPlan &plan, Scope &scope)
    : plan(plan), scope(scope), steps(startSteps(plan, scope)), busyTimes(steps.size()),
      setupMorsel(plan, steps) {
  for (const NodePlan &node : plan.nodes) {
    StepRun &step = steps[node.step];
    operators.push_back(node.kind ? node.kind->create(node, step)
                                  : std::make_unique<StageOperator>(node, step, setupMorsel));
  }
}

Morsel &Execution::takeMorsel() {
  if (idleMorsels.empty())
    return *morsels.emplace_back(std::make_unique<Morsel>(plan, steps));
  Morsel &morsel = *idleMorsels.back();
  idleMorsels.pop_back();
  return morsel;
}

void Execution::commit(Morsel &morsel) {
  for (StepRun &step : steps)
    for (size_t i = 0; i < step.counters.values.size(); ++i)
      step.counters.values[i] += std::exchange(morsel.counters[step.index].values[i], 0);

  // Each stage logs its whole batch before the next begins; the log shows one row after another.
  std::ranges::stable_sort(morsel.logLines, {}, &Morsel::LogLine::origin);
  for (const Morsel::LogLine &line : morsel.logLines)
    if (!morsel.failure || line.origin <= morsel.failure->origin)
      line.step->log(line.level, line.text);
  morsel.logLines.clear();

  if (morsel.failure)
    report(morsel, *morsel.failure);
  morsel.failure.reset();
  progress.update(scope, steps);
}

void Execution::report(Morsel &morsel, const Morsel::Failure &failure) {
  StepRun &step = steps[failure.step];
  const Error &error = failure.error;
  std::string place;
  if (error.severity <= Severity::Fatal) {
    outcome = Outcome::Discard;
    morsel.context.origin = failure.origin;
    place = morsel.locateRow();
  }
  if (error.severity <= Severity::StopWithError) {
    ++step.counters[Counter::Errors];
    ++scope.result.errors;
    if (!error.message.empty())
      step.log(LogLevel::Error, place.empty() ? error.message : place + ": " + error.message);
  } else if (!error.message.empty()) {
    step.log(LogLevel::Minimal, error.message);
  }
  sourcesStopped = true;
  stopped |= error.severity != Severity::SafeStop;
}

} // namespace ktrc
