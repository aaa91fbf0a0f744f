#include "frontend/project.h"

#include "frontend/child_search.h"
#include "frontend/database/log_tables.h"
#include "frontend/jobs/lower_job.h"
#include "frontend/lowering/layout_text.h"
#include "frontend/lowering/lower_transformation.h"
#include "frontend/sources.h"
#include "runtime/base/environment.h"
#include "runtime/engine/binder.h"
#include "runtime/io/path.h"
#include "runtime/job/children.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace ktrc::frontend {

ir::Document readHeader(const Project &project, const Setting &root) {
  std::filesystem::path path = pathOf(root);
  ir::Document document{.isJob = root.tag() == "job"};
  Setting header = document.isJob ? root : root["info"];
  document.name = header["name"].textOr(path.stem().string());
  Attr parameters = Attr::list();
  for (const Setting &parameter : header["parameters"].all("parameter"))
    parameters.add(Attr::dict({{"name", parameter["name"].text()},
                               {"default", parameter["default_value"].text()},
                               {"description", parameter["description"].text()}}));
  document.settings = Attr::dict({{"path", project.recorded(path)}, {"parameters", parameters}});
  return document;
}

Project::Project(Diagnostics &diagnostics, ProjectOptions options)
    : diagnostics(diagnostics), options(std::move(options)), sources(std::make_unique<Sources>(*this)),
      search(std::make_unique<ChildSearch>(*this)) {}

Project::Project(Diagnostics &diagnostics, const Program &program, Binding *binding)
    : scriptTier(static_cast<ScriptTier>(program.settings["scriptTier"].integer())), diagnostics(diagnostics),
      returnedLayouts(program.settings["returnedLayouts"]), folder(environment.projectFolder),
      sources(std::make_unique<Sources>(*this)), running(&program), binding(binding) {
  if (const Attr &repository = program.settings["repository"]; repository.isSet())
    options.repository = projectPath(repository.text(), folder);
}

Project::~Project() = default;

std::string Project::recorded(const std::string &path) const {
  return std::filesystem::path(path).lexically_relative(folder);
}

void Project::compile(const std::string &path) {
  folder = parentFolder(normalisePath(path));
  if (!load(path))
    return;
  for (const std::string &included : options.includes)
    load(included);

  search->recordNames();
  sources->embed();
  if (!needsBinder)
    return;
  Attr links = module.settings["links"];
  module.settings.set("links", links.add(binderSymbol))
      .set("scriptTier", static_cast<int>(scriptTier))
      .set("returnedLayouts", returnedLayouts);
  if (!options.repository.empty())
    module.settings.set("repository", recorded(options.repository));
}

void Project::lower(const Setting &root, Lowering &state) {
  ir::Document &document = state.document;
  bool isLeftToRun = !document.isJob && running && !binding;
  if (search)
    search->learnDefaults(root);
  Diagnostics::Mark start = diagnostics.mark();
  size_t layoutCount = resultLayouts.size();
  Lowering *outer = std::exchange(lowering, &state);
  readLogTables(*this, root, document);
  if (!isLeftToRun)
    (document.isJob ? lowerJob : lowerTransformation)(*this, root, document);
  lowering = outer;
  diagnostics.forgetMuted(start);

  // Hints are checked for this document alone, so no other may rely on them.
  if (document.settings["hints"].isSet())
    std::fill(resultLayouts.begin() + static_cast<ptrdiff_t>(layoutCount), resultLayouts.end(), std::nullopt);
  if (resultLayouts.size() > layoutCount && resultLayouts.back())
    returnedLayouts.set(document.settings["path"].text(), describeLayout(*resultLayouts.back()));
  bool isLateBound = isLeftToRun || state.deferrals > 0;
  // A stale hint makes it late-bound after all.
  if (isLateBound || document.settings["hints"].isSet()) {
    requireBinder();
    for (const std::string &file : state.files)
      sources->carry(file);
  }
  if (isLateBound) {
    document.transformation = {};
    document.settings.set("lateBound", true);
  } else if (!state.mappings.empty()) {
    document.settings.set("mappings", Attr::list(state.mappings));
  }
}

struct Project::Checkpoint {
  Diagnostics::Mark diagnostics;
  size_t documents, remarks, layouts;
};

Project::Checkpoint Project::checkpoint() const {
  return {diagnostics.mark(), paths.size(), remarks.size(), resultLayouts.size()};
}

void Project::rollBack(const Checkpoint &start) {
  diagnostics.rollBack(start.diagnostics);
  paths.resize(start.documents);
  module.documents.resize(start.documents);
  remarks.resize(start.remarks);
  resultLayouts.resize(start.layouts);
}

std::optional<uint32_t> Project::load(const std::string &path, Location reference) {
  std::string absolute = normalisePath(path);
  if (auto found = std::ranges::find(paths, absolute); found != paths.end())
    return static_cast<uint32_t>(found - paths.begin());
  Diagnostics::Subject subject(diagnostics, "");
  std::optional<Setting> root = sources->open(path, reference);
  if (!root)
    return std::nullopt;

  // The place is taken before lowering, which loads children and may come back to this file.
  auto index = static_cast<uint32_t>(paths.size());
  paths.push_back(absolute);
  Lowering state{.document = readHeader(*this, *root), .files = {absolute}};
  module.documents.push_back(state.document);
  Checkpoint start = checkpoint();
  lower(*root, state);
  const Diagnostic *error = diagnostics.firstError(start.diagnostics);
  if (error && (state.document.settings["hints"].isSet() ||
                (state.trustsDeclaredFields && error->id == "unknown-field"))) {
    Diagnostic first = *error;
    rollBack(start);
    state = {.document = module.documents[index], .usesHints = false, .files = {absolute}};
    lower(*root, state);
    if (first.id == "unknown-field" && !diagnostics.firstError(start.diagnostics)) {
      diagnostics.warning(first.location, first.id, first.message);
      diagnostics.note({}, "the fields that were noted may be out of date, so the run decides");
    }
  }
  module.documents[index] = std::move(state.document);
  return index;
}

void Project::tryToLoad(const std::string &path, Location reference) {
  if (std::ranges::count(leftOut, path) > 0)
    return;
  Checkpoint start = checkpoint();
  load(path, reference);
  const Diagnostic *error = diagnostics.firstError(start.diagnostics);
  if (!error)
    return;
  Diagnostic first = *error;
  rollBack(start);
  leftOut.push_back(path);
  diagnostics.warning(reference, "child-left-out",
                      fmt::format("may call `{}`, which has errors and is left out", shortened(path)));
  diagnostics.note(first.location, first.message);
}

uint32_t Project::add(ir::Document document) {
  paths.emplace_back();
  module.documents.push_back(std::move(document));
  return static_cast<uint32_t>(paths.size() - 1);
}

void Project::survey(const Setting &root) {
  Diagnostics::Mark start = diagnostics.mark();
  size_t remarkCount = remarks.size(), layoutCount = resultLayouts.size();
  Lowering state{.document = readHeader(*this, root), .files = lowering->files, .isSurvey = true};
  search->learnDefaults(root);
  Lowering *outer = std::exchange(lowering, &state);
  lowerTransformation(*this, root, state.document);
  lowering = outer;
  lowering->files = std::move(state.files);
  diagnostics.rollBack(start);
  remarks.resize(remarkCount);
  if (resultLayouts.size() > layoutCount)
    std::fill(resultLayouts.begin() + static_cast<ptrdiff_t>(layoutCount), resultLayouts.end(), std::nullopt);
}

} // namespace ktrc::frontend
