// Lowers one transformation inside a step of another, so that the two fuse.
#pragma once

#include "frontend/children.h"
#include "frontend/lowering/step.h"

namespace ktrc::frontend {

struct Inlining {
  /// The variables that the caller sets: a list of `{name, value}`.
  Attr given = Attr::list();
  /// Whether the child sees all of the caller's variables.
  bool passAll = true;
  /// By the name of a step of the child, rows to add to its input.
  std::map<std::string, Rows> inputs;
  /// The caller enters the names of the steps whose output it wants, and finds the rows here.
  std::map<std::string, std::optional<Rows>> outputs;

  // The rest is set by `inlineTransformation`.
  StepGraph *caller = nullptr;
  bool inputsAreKnown = true;
  /// For the runtime's `mappingVariables`.
  Attr mapping;
};

/// The root of the transformation that the name stands for. Nothing after an error, or if only a run knows
/// which file it is.
std::optional<Setting> openTransformation(Step &step, const ChildName &child);

void inlineTransformation(Step &step, const Setting &root, Inlining &inlining);

/// Executes all the steps that the rows come from, in the middle of lowering. Each of `wanted` is the result
/// of a `map`, and all text; it becomes a list of rows, which are lists in which null is unset. In the
/// compiler this makes the transformation late-bound and gives nothing, like `Step::ask`.
std::optional<Attr> readRowsNow(Step &step, const Setting &where, std::string_view unknown,
                                const std::vector<Rows> &wanted);

} // namespace ktrc::frontend
