#include "frontend/lowering/inlining.h"

#include "frontend/child_search.h"
#include "frontend/lowering/lower_transformation.h"
#include "frontend/lowering/step_graph.h"
#include "frontend/sources.h"
#include "runtime/job/children.h"

#include <fmt/core.h>

#include <algorithm>

namespace ktrc::frontend {

/// Quietly, since a file that may never run must not fail the build.
static void carryMatches(Project &project, const std::vector<std::string> &paths) {
  for (const std::string &path : paths) {
    std::vector<std::string> &files = project.lowering->files;
    if (std::ranges::count(files, path) > 0)
      continue;
    Diagnostics::Mark start = project.diagnostics.mark();
    if (std::optional<Setting> root = project.sources->open(path, {}); root && root->tag() != "job") {
      files.push_back(path);
      project.survey(*root);
    }
    project.diagnostics.rollBack(start);
  }
}

static std::optional<std::string> findTransformation(Step &step, const ChildName &child) {
  Project &project = step.project();
  if (project.search) {
    size_t errorsBefore = project.diagnostics.errorCount();
    ChildSearch::Matches matches = project.search->find(child);
    if (matches.isFixed)
      return matches.expected;
    if (project.diagnostics.errorCount() > errorsBefore)
      return std::nullopt;
    carryMatches(project, matches.paths);
  }
  return step.ask(
      child.where, fmt::format("which file `{}` is", child.text),
      [reference = describeChild(project, child)](const Scope &scope, const Variables &variables) {
        return findChildPath(*scope.program, reference, variables);
      });
}

std::optional<Setting> openTransformation(Step &step, const ChildName &child) {
  std::optional<std::string> path = findTransformation(step, child);
  if (!path)
    return std::nullopt;
  for (const StepGraph *graph = &step.stepGraph(); graph;
       graph = graph->inlining ? graph->inlining->caller : nullptr)
    if (pathOf(graph->root) == *path) {
      child.where.error("endless-mapping", fmt::format("runs `{}` inside itself", shortened(*path)));
      return std::nullopt;
    }
  std::optional<Setting> root = step.project().sources->open(*path, child.where.location());
  if (root && root->tag() == "job") {
    child.where.error("not-kettle",
                      fmt::format("needs a transformation, but `{}` is a job", shortened(*path)));
    return std::nullopt;
  }
  step.project().lowering->files.push_back(*path);
  return root;
}

void inlineTransformation(Step &step, const Setting &root, Inlining &inlining) {
  Project &project = step.project();
  ir::Transformation &transformation = step.stepGraph().transformation;
  ir::Document header = readHeader(project, root);
  inlining.caller = &step.stepGraph();
  inlining.inputsAreKnown = !step.inputIsUnknown();
  inlining.mapping = Attr::dict({{"name", header.name},
                                 {"settings", header.settings},
                                 {"given", inlining.given},
                                 {"passAll", inlining.passAll},
                                 {"step", ir::indexOf(step.label())},
                                 {"first", transformation.steps.size()}});
  if (project.search)
    project.search->learnDefaults(root);

  std::vector<Attr> &mappings = project.lowering->mappings;
  size_t position = mappings.size();
  mappings.push_back(inlining.mapping);
  lowerSteps(project, root, header.name, transformation, &inlining);
  mappings[position].set("end", transformation.steps.size());
}

} // namespace ktrc::frontend
