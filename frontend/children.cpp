#include "frontend/children.h"

#include "frontend/child_search.h"
#include "frontend/sources.h"
#include "runtime/io/path.h"

#include <algorithm>

namespace ktrc::frontend {

std::optional<ChildName> readChildName(const Setting &element, std::string_view nameTag,
                                       std::string_view directoryTag, bool isJob) {
  element.ignore({"trans_object_id", "job_object_id"});
  std::string file = element["filename"].text(), name = element[nameTag].text();
  std::string directory = element[directoryTag].text();
  std::ranges::replace(directory, '\\', '/');
  bool prefersName = element["specification_method"].text().starts_with("rep_");
  if (!name.empty() && (prefersName || file.empty()))
    return ChildName{element[nameTag], directory.empty() ? name : joinPath(directory, name), isJob, true};
  if (!file.empty())
    return ChildName{element["filename"], file, isJob, false};
  element["filename"].error("unknown-child", "names no file to run");
  return std::nullopt;
}

/// A file repository keeps each document in the folder that the document calls its directory.
static std::string repositoryAround(const Setting &root) {
  std::string folder(parentFolder(pathOf(root)));
  std::string directory = (root.tag() == "job" ? root : root["info"])["directory"].text();
  std::ranges::replace(directory, '\\', '/');
  if (!directory.starts_with('/'))
    return {};
  directory = directory == "/" ? "" : normalisePath(directory);
  return folder.ends_with(directory) ? folder.substr(0, folder.size() - directory.size()) : "";
}

Attr describeChild(Project &project, const ChildName &child) {
  Attr reference = Attr::dict({{"name", child.text},
                               {"extension", child.isJob ? ".kjb" : ".ktr"},
                               {"folder", project.recorded(std::string(parentFolder(pathOf(child.where))))}});
  std::string repository = project.options.repository;
  if (repository.empty() && child.isByName)
    repository = repositoryAround(project.sources->rootOf(child.where));
  if (!repository.empty())
    reference.set("repository", project.recorded(repository)).set("byName", child.isByName);
  return reference;
}

Attr referToChild(Project &project, const ChildName &child) {
  Attr reference = describeChild(project, child);
  if (!project.search)
    return reference;
  ChildSearch::Matches matches = project.search->find(child);
  for (const std::string &path : matches.paths) {
    if (path != matches.expected || project.lowering->isSurvey)
      project.tryToLoad(path, child.where.location());
    else if (std::optional<uint32_t> index = project.load(path, child.where.location());
             index && matches.isFixed)
      reference.set("document", *index);
  }
  return reference;
}

void learnValue(Project &project, const Setting &name, const Setting &value) {
  if (project.search)
    project.search->learn(name.text(), value.text(), value);
}

} // namespace ktrc::frontend
