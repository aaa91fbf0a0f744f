// The compiler's guess at which files a child's name may stand for. The run decides for itself, and reads
// from disk a file that was not foreseen, so a wrong guess never runs the wrong file.
#pragma once

#include "frontend/children.h"

#include <set>

namespace ktrc::frontend {

class ChildSearch {
public:
  struct Matches {
    std::vector<std::string> paths;
    /// The one that the known values lead to, if they agree.
    std::string expected;
    /// Whether no run can lead anywhere else.
    bool isFixed = false;
  };

  explicit ChildSearch(Project &project) : project(project) {}

  /// Reports a child that cannot be found, and requires the binder unless the name is fixed.
  Matches find(const ChildName &child);

  /// Adds a value that a variable may have, as the document that holds `where` wrote it.
  void learn(const std::string &name, const std::string &value, const Setting &where);
  /// Learns a document's parameter defaults, and its own folder and name.
  void learnDefaults(const Setting &root);
  /// Learns the values in the properties file that the setting names, if that can be found.
  void learnFile(const Setting &file);
  /// Says that the run writes this Kettle file, so that an old copy is not compiled in.
  void learnGenerated(const std::string &name);

  /// Puts in the module's settings what the run needs to follow names as the compiler did.
  void recordNames() const;

  /// The properties files that were read.
  std::set<std::string> propertiesFiles;

private:
  /// The `Internal.*` variables that tell where the setting's own document lies.
  Variables ownVariables(const Setting &where) const;
  /// All that the text may become. Where no value is known, a mark stands for any text.
  std::vector<std::string> expansions(const std::string &text, const Variables &own, unsigned depth = 0);
  std::optional<std::string> findFile(const Attr &reference, const std::string &name);
  void addMatches(const Attr &reference, const std::string &pattern, std::vector<std::string> &paths);
  const std::vector<std::string> &kettleFilesUnder(const std::string &folder);
  void reportMissing(const ChildName &child, const std::string &expanded);

  Project &project;
  std::map<std::string, std::vector<std::string>> values;
  std::set<std::string> generated;
  /// Only these go into the executable, for others may be secrets.
  std::set<std::string> definedInUse;
  /// Names that hold wherever the project lies, with their extensions, and the files they were found to mean.
  std::map<std::pair<std::string, std::string>, std::string> followed;
  std::map<std::string, std::vector<std::string>> listings;
};

} // namespace ktrc::frontend
