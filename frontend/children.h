// How entries and steps name the jobs and transformations that they call.
#pragma once

#include "frontend/project.h"

namespace ktrc::frontend {

struct ChildName {
  Setting where;
  /// A file's name, or a repository's directory and name joined. It may hold variables.
  std::string text;
  bool isJob;
  bool isByName;
};

/// Reads the file name or the repository name, whichever the element uses. Reports it if there is neither.
std::optional<ChildName> readChildName(const Setting &element, std::string_view nameTag,
                                       std::string_view directoryTag, bool isJob);

/// The reference that runtime/job/children.h describes.
Attr describeChild(Project &project, const ChildName &child);

/// The same, having compiled in the files that the name may stand for.
Attr referToChild(Project &project, const ChildName &child);

/// Says that a variable may come to have this value, which helps to find the children lowered from now on.
void learnValue(Project &project, const Setting &name, const Setting &value);

} // namespace ktrc::frontend
