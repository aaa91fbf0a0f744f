#include "runtime/engine/transformation_run.h"

#include "runtime/base/function_ref.h"
#include "runtime/engine/binder.h"
#include "runtime/engine/pipeline.h"
#include "runtime/engine/run_record.h"
#include "runtime/engine/statistics.h"

#include <algorithm>

namespace ktrc {

/// Runs code of an operator outside any pipeline. Returns the step that failed, if one did.
static const StepRun *attempt(Execution &execution, const NodePlan &node,
                              FunctionRef<void(Operator &)> code) {
  Morsel &morsel = execution.setupMorsel;
  morsel.context.step = node.step;
  try {
    Stopwatch stopwatch(execution.busyTimes[node.step]);
    code(*execution.operators[node.index]);
    return nullptr;
  } catch (...) {
    morsel.recordCurrentException();
  }
  execution.commit(morsel);
  return &execution.steps[morsel.context.step];
}

static bool openAll(Execution &execution) {
  std::vector<const StepRun *> failed;
  for (const NodePlan &node : execution.plan.nodes) {
    if (std::ranges::count(failed, &execution.steps[node.step]) > 0)
      continue;
    if (const StepRun *step = attempt(execution, node, [](Operator &target) { target.open(); }))
      failed.push_back(step);
  }
  for (const StepRun *step : failed)
    execution.scope.log.write(LogLevel::Error, execution.scope.name,
                              fmt::format("Step [{}] failed to initialize!", step->subject()));
  execution.commit(execution.setupMorsel);
  return failed.empty();
}

static void closeOnce(Execution &execution, const NodePlan &node, std::vector<bool> &isClosed) {
  if (!isClosed[node.index])
    attempt(execution, node, [&](Operator &target) { target.close(execution.outcome); });
  isClosed[node.index] = true;
}

static void drainAll(Execution &execution, std::vector<bool> &isClosed) {
  for (const NodePlan &node : execution.plan.nodes) {
    bool mayProduce = node.kind || node.settings["finish"].flag();
    if (mayProduce && !(node.inputs.empty() ? execution.sourcesStopped : execution.stopped))
      Pipeline(execution, node).run();
    execution.operators[node.index]->release();
    if (node.settings["awaited"].flag() && !execution.stopped)
      closeOnce(execution, node, isClosed);
  }
}

static void logSummary(const StepRun &step) {
  const Counters &count = step.counters;
  bool idle = std::ranges::all_of(count.values, [](int64_t value) { return value == 0; });
  LogLevel level = idle ? LogLevel::Detailed : LogLevel::Basic;
  if (step.scope->log.shows(level))
    step.log(level,
             fmt::format("Finished processing (I={}, O={}, R={}, W={}, U={}, E={})", count[Counter::Input],
                         count[Counter::Output], count[Counter::Read], count[Counter::Written],
                         count[Counter::Updated], count[Counter::Errors] + count[Counter::Rejected]));
}

TransformationResult executeTransformation(const TransformationPlan &plan, Scope &scope) {
  Execution execution(plan, scope);
  TransformationResult result;
  result.initialised = openAll(execution);
  std::vector<bool> isClosed(plan.nodes.size());
  if (result.initialised)
    drainAll(execution, isClosed);
  for (const NodePlan &node : plan.nodes)
    closeOnce(execution, node, isClosed);
  for (const StepRun &step : execution.steps)
    result.errors += step.counters[Counter::Errors];
  if (gathersStatistics)
    addStatistics(scope, execution.steps, execution.busyTimes);
  result.stopped = execution.stopped;
  result.steps = std::move(execution.steps);
  return result;
}

Counters linesOf(const Document &transformation, const TransformationResult &run) {
  Counters lines;
  const Attr &counted = transformation.settings["countedSteps"];
  for (size_t i = 0; counted.isSet() && i < counterNames.size(); ++i)
    for (const StepRun &step : run.steps)
      if (counted[counterNames[i]].text() == step.name)
        lines.values[i] += step.counters.values[i];
  return lines;
}

std::unique_ptr<RunRecord> startRecord(Scope &scope) {
  if (!scope.document || !scope.document->settings["logTables"].isSet())
    return nullptr;
  if (!ktrc_start_log_tables)
    fail("this executable was compiled without log tables");
  return std::unique_ptr<RunRecord>(ktrc_start_log_tables(scope));
}

TransformationResult runTransformation(const TransformationPlan &plan, Scope &scope) {
  if (scope.log.shows(LogLevel::Basic))
    scope.log.write(LogLevel::Basic, scope.name,
                    fmt::format("Dispatching started for transformation [{}]", scope.name));
  bool needsBinder = scope.document && (scope.document->settings["lateBound"].flag() ||
                                        scope.document->settings["hints"].isSet());
  TransformationResult result;
  try {
    std::unique_ptr<RunRecord> record = startRecord(scope);
    result = needsBinder ? ktrc_binder()->execute(scope) : executeTransformation(plan, scope);
    if (result.initialised)
      std::ranges::for_each(result.steps, logSummary);
    if (result.initialised && result.errors > 0)
      scope.log.write(LogLevel::Minimal, scope.name,
                      "Transformation detected one or more steps with errors.");
    if (record)
      record->finish(result);
  } catch (const Error &error) {
    scope.log.write(LogLevel::Error, scope.name, error.message);
    ++result.errors;
  }
  return result;
}

} // namespace ktrc
