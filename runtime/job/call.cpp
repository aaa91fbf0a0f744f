#include "runtime/job/call.h"

#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/engine/transformation_run.h"
#include "runtime/io/path.h"
#include "runtime/job/children.h"
#include "runtime/job/job_run.h"

#include <algorithm>

namespace ktrc {
namespace {

void setInternalVariables(Variables &variables, const Document &document) {
  std::string path = sourcePath(document), folder = fileUri(parentFolder(path));
  std::string prefix = document.isJob ? "Internal.Job." : "Internal.Transformation.";
  variables.set(prefix + "Name", document.name);
  variables.set(prefix + "Filename.Name", std::string(baseName(path)));
  variables.set(prefix + "Filename.Directory", folder);
  variables.set(prefix + "Repository.Directory", folder);
  variables.set("Internal.Entry.Current.Directory", folder);
  if (!document.isJob && !variables.find("Internal.Job.Name")) {
    variables.set("Internal.Job.Name", "Parent Job Name");
    variables.set("Internal.Job.Filename.Name", "Parent Job Filename");
    variables.set("Internal.Job.Filename.Directory", "Parent Job File Directory");
    variables.set("Internal.Job.Repository.Directory", "Parent Job Repository Directory");
  }
}

void enterTransformation(Scope &scope, const Call &call) {
  scope.variables = call.passAll ? call.variables : withoutCallersOwn(call.variables);
  for (const auto &[name, value] : call.parameters)
    scope.variables.set(name, trimAscii(value).empty() ? call.variables.get(name, value) : value);
  std::vector<Assignment> given;
  for (const Attr &parameter : call.document.settings["parameters"].items()) {
    const std::string &name = parameter["name"].text();
    if (call.passAll || findAssigned(call.parameters, name))
      given.push_back({name, scope.variables.get(name)});
  }
  enterDocument(scope, call.document, given);
}

CallResult runChildTransformation(Scope &scope, const Call &call) {
  enterTransformation(scope, call);
  TransformationResult run = runTransformation(call.document.transformation, scope);
  CallResult result{std::move(scope.result), scope.madeRows};
  result.errors = std::max<int64_t>(run.errors, !run.initialised || scope.isStopped());
  result.succeeded = result.errors == 0;
  result.stopped = run.stopped;
  result.lines = linesOf(call.document, run);
  return result;
}

CallResult runChildJob(Scope &scope, const Call &call) {
  for (const Scope *caller = scope.parent; caller; caller = caller->parent)
    if (caller->document == &call.document)
      fail("the job [{}] calls itself without end", call.document.name);
  std::vector<Assignment> given = call.parameters;
  std::erase_if(given, [](const Assignment &parameter) { return parameter.value.empty(); });
  if (call.passAll)
    given.insert(given.end(), scope.parent->parameters.begin(), scope.parent->parameters.end());
  scope.variables = call.variables;
  enterDocument(scope, call.document, given);

  CallResult result{runJob(scope, *scope.previous)};
  result.madeRows = !result.rows.empty();
  return result;
}

} // namespace

const std::string *findAssigned(std::span<const Assignment> assignments, std::string_view name) {
  auto found = std::ranges::find(assignments, name, &Assignment::name);
  return found == assignments.end() ? nullptr : &found->value;
}

std::string sourcePath(const Document &document) {
  return projectPath(document.settings["path"].text(), environment.projectFolder);
}

Variables withoutCallersOwn(const Variables &caller) {
  Variables variables = processVariables();
  caller.forEach([&](const std::string &name, const std::string &value) {
    const std::string *own = variables.find(name);
    if (own ? *own != value : name.starts_with("Internal.Job."))
      variables.set(name, value);
  });
  return variables;
}

Variables mappingVariables(const Variables &caller, const Attr &mapping) {
  Document child{.name = mapping["name"].text(), .settings = mapping["settings"]};
  Call call{.document = child, .variables = caller, .passAll = mapping["passAll"].flag()};
  for (const Attr &given : mapping["given"].items()) {
    std::string value = call.variables.expand(given["value"].text());
    if (!trimAscii(value).empty())
      call.variables.set(given["name"].text(), value);
    call.parameters.push_back({given["name"].text(), std::move(value)});
  }
  Scope scope;
  enterTransformation(scope, call);
  return scope.variables;
}

void enterDocument(Scope &scope, const Document &document, std::span<const Assignment> given) {
  scope.document = &document;
  scope.name = document.name;
  setInternalVariables(scope.variables, document);
  for (const Attr &parameter : document.settings["parameters"].items()) {
    const std::string &name = parameter["name"].text(), *value = findAssigned(given, name);
    scope.parameters.push_back({name, value && !value->empty() ? *value : parameter["default"].text()});
    scope.variables.set(name, scope.parameters.back().value);
  }
}

CallResult runChild(Scope &caller, const Call &call, const Result &previous) {
  Scope scope{.program = caller.program,
              .parent = &caller,
              .log = call.log,
              .arguments = call.arguments,
              .previous = &previous};
  return call.document.isJob ? runChildJob(scope, call) : runChildTransformation(scope, call);
}

} // namespace ktrc
