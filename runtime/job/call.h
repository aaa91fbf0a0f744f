// Starts a job or transformation from another, and gives it its variables and parameters.
#pragma once

#include "runtime/engine/program.h"
#include "runtime/engine/scope.h"

namespace ktrc {

struct Call {
  const Document &document;
  /// The caller's.
  Variables variables;
  /// A blank value counts as not given. A name that is not declared becomes a variable in a transformation.
  std::vector<Assignment> parameters;
  /// Shows a transformation all of the caller's variables, and a job the caller's parameters.
  bool passAll = true;
  std::vector<std::string> arguments;
  Log log;
};

struct CallResult : Result {
  /// Whether the child's rows replace the caller's.
  bool madeRows = false;
};

/// Runs the child to its end. It reads the rows and files of `previous`. Its failures are logged and counted.
CallResult runChild(Scope &caller, const Call &call, const Result &previous);

/// The variables inside a transformation that a step with these variables inlines. The mapping has its `name`
/// and `settings`, the values `given` to it, and `passAll`.
Variables mappingVariables(const Variables &caller, const Attr &mapping);

/// What a child sees without "pass all": the process's names, with the caller's values.
Variables withoutCallersOwn(const Variables &caller);

/// Readies a scope that has its program and inherited variables: sets the `Internal.*` names, and each
/// declared parameter to its given value or, if that is empty, its default.
void enterDocument(Scope &scope, const Document &document, std::span<const Assignment> given);

/// The local path at which the document's source lay, had it moved with the project folder.
std::string sourcePath(const Document &document);

/// The first with the name, or null.
const std::string *findAssigned(std::span<const Assignment> assignments, std::string_view name);

} // namespace ktrc
