// Runs a transformation or a job, once or for each result row.
#include "runtime/base/ascii.h"
#include "runtime/engine/row_block.h"
#include "runtime/job/call.h"
#include "runtime/job/children.h"
#include "runtime/job/entry.h"

namespace ktrc {
namespace {

std::string valueFromRow(const Attr &parameter, const RowSpan *row) {
  return row ? fieldText(*row, parameter["field"].text()) : std::string();
}

/// A parameter takes its field if it names one, and else its value.
void bindJobParameters(const EntryRun &run, const RowSpan *row, Call &call) {
  for (const Attr &parameter : run.settings["parameters"].items())
    call.parameters.push_back({parameter["name"].text(), parameter["field"].text().empty()
                                                             ? run.variables.expand(parameter["value"].text())
                                                             : valueFromRow(parameter, row)});
  for (const Assignment &own :
       run.flag("parametersFromCaller") ? run.job.parameters : std::vector<Assignment>())
    if (!findAssigned(call.parameters, own.name))
      call.parameters.push_back(own);
}

/// A value beats a field, and may refer to the parameters before it.
void bindTransformationParameters(const EntryRun &run, const RowSpan *row, Call &call) {
  for (const Attr &parameter : run.settings["parameters"].items())
    if (!parameter["field"].text().empty())
      if (std::string value = valueFromRow(parameter, row);
          value.empty() || trimAscii(parameter["value"].text()).empty())
        call.variables.set(parameter["name"].text(), std::move(value));
  for (const Attr &parameter : run.settings["parameters"].items()) {
    std::string value = call.variables.expand(parameter["value"].text());
    if (!trimAscii(value).empty())
      call.variables.set(parameter["name"].text(), value);
    call.parameters.push_back({parameter["name"].text(), std::move(value)});
  }
}

std::vector<std::string> argumentsFor(const EntryRun &run, const RowSpan *row) {
  if (run.flag("argumentsFromRows"))
    return row ? rowTexts(*row) : std::vector<std::string>();
  std::vector<std::string> arguments;
  for (const Attr &argument : run.settings["arguments"].items())
    arguments.push_back(argument.text());
  if (arguments.empty())
    arguments = run.job.arguments;
  for (std::string &argument : arguments)
    argument = run.variables.expand(argument);
  return arguments;
}

void callOnce(EntryRun &run, const Document &child, const Log &log, const RowSpan *row) {
  Result &result = run.result;
  if (row || run.flag("clearRows"))
    result.rows.clear();
  if (run.flag("clearFiles"))
    result.files.clear();
  if (row && !run.flag("argumentsFromRows"))
    result.rows.push_back(*row);

  Call call{child, run.variables, {}, run.flag("passAll"), argumentsFor(run, row), log};
  (child.isJob ? bindJobParameters : bindTransformationParameters)(run, row, call);
  CallResult outcome = runChild(run.job, call, result);

  result.lines = {};
  result.exitStatus = 0;
  result.absorb(outcome);
  result.errors += child.isJob && !outcome.succeeded;
  if (outcome.madeRows)
    result.rows = std::move(outcome.rows);
}

bool callChild(EntryRun &run) {
  run.withOwnLog([&](const Log &log) {
    const Document &child = findChild(run.job, run.settings["child"], run.variables);
    if (!run.flag("perRow"))
      return callOnce(run, child, log, nullptr);
    forEachRow(ResultRows(run.result.rows), [&](const RowSpan &row) {
      callOnce(run, child, log, &row);
      return run.result.errors == 0 && !run.job.isStopped();
    });
  });
  return run.result.errors == 0;
}

} // namespace

KTRC_ENTRY(child_call, callChild);

} // namespace ktrc
