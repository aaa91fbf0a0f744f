// The Kettle files that a project has read, and those of them that its executable carries.
#pragma once

#include "frontend/project.h"

#include <deque>
#include <set>

namespace ktrc::frontend {

class Sources {
public:
  explicit Sources(Project &project) : project(project) {}

  /// The root of a job or transformation. A failure is reported, if need be at `reference`.
  std::optional<Setting> open(const std::string &path, Location reference);
  /// The same for text that was made to take the place of the file.
  std::optional<Setting> parse(const std::string &path, std::string_view bytes);
  /// The root of the document that holds the setting.
  Setting rootOf(const Setting &setting);

  /// Has the executable carry an opened file, for the binder.
  void carry(const std::string &path) { carried.insert(path); }
  /// Puts those in the module's `sources`, with the files that steps may read as data.
  void embed();

  /// The bytes of each file that was read, by absolute path.
  std::map<std::string, std::string> contents;

private:
  std::string read(const std::string &path) const;

  Project &project;
  /// Diagnostics point into these.
  std::deque<XmlDocument> documents;
  std::map<std::string, Setting> roots;
  std::set<std::string> carried;
  /// Of the files that held passwords: what is lowered and carried instead.
  std::map<std::string, std::string> cleanTexts;
};

/// The absolute path of the file that holds the setting.
std::string pathOf(const Setting &setting);
/// As short as the working folder allows, for diagnostics.
std::string shortened(const std::string &path);
/// The steps of a transformation, or the entries of a job.
std::vector<Setting> stepsOrEntries(const Setting &root);

} // namespace ktrc::frontend
