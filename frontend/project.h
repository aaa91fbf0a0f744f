// Reads a job or transformation, and all that it calls, into one module.
#pragma once

#include "frontend/lowering/field.h"
#include "frontend/script_tier.h"
#include "ir/module.h"
#include "runtime/base/variables.h"

#include <map>

namespace ktrc {
class Program;
}

namespace ktrc::frontend {

class Binding;
class ChildSearch;
class Sources;

/// A choice of the compiler's that `ktrc explain` shows, such as a script's tier.
struct Remark {
  /// A step or job entry.
  std::string subject;
  Location location;
  /// It continues the subject: "runs as native code".
  std::string text;
};

/// What helps to find children. Paths are absolute.
struct ProjectOptions {
  /// Values that runs are likely to have, such as those of kettle.properties.
  Variables likely;
  /// Values that beat all others, and that stand in where a run has none.
  Variables defined;
  /// The folder of a file repository.
  std::string repository;
  /// Further files to compile in.
  std::vector<std::string> includes;
  /// A child that cannot be found is left to the run.
  bool allowsMissing = false;
  /// The columns of queries, by step, by recorded path.
  Attr schemas;
};

/// What lowering has learnt about the document in hand, with all that it inlines.
struct Lowering {
  ir::Document document;
  /// How often something that only a run knows was asked for.
  size_t deferrals = 0;
  /// Cleared when hints have led to errors, which may only mean that they are stale.
  bool usesHints = true;
  /// Whether a step has taken the fields that it declares for all that it gets, which is a hint too.
  bool trustsDeclaredFields = false;
  /// The files that a run needs in order to lower the document again.
  std::vector<std::string> files;
  /// The inlined transformations, outer ones first, for the runtime's `mappingVariables`.
  std::vector<Attr> mappings;
  /// The regions that have been executed so far have used these shelves.
  int64_t shelfCount = 0;
  /// The code and the errors will be thrown away.
  bool isSurvey = false;
};

class Project {
public:
  explicit Project(Diagnostics &diagnostics, ProjectOptions options = {});
  /// For use while `program` runs, when children are not followed. With no binding, only headers of
  /// transformations are read.
  Project(Diagnostics &diagnostics, const Program &program, Binding *binding);
  ~Project();

  /// Loads the file to start, whose folder is the project folder, and completes the module.
  void compile(const std::string &path);
  /// Lowers the file, unless that has been done, and gives its index in the module. A failure to read it is
  /// reported at `reference`.
  std::optional<uint32_t> load(const std::string &path, Location reference = {});
  /// The same for a file that may never run. If it has errors, it is left out with a warning.
  void tryToLoad(const std::string &path, Location reference);

  /// Adds a document that no file holds, and gives its index.
  uint32_t add(ir::Document document);
  /// Lowers a transformation that only a run can complete, such as a template, to learn what the executable
  /// needs for it: children and libraries.
  void survey(const Setting &root);

  void remark(std::string subject, Location location, std::string text) {
    remarks.push_back({std::move(subject), location, std::move(text)});
  }
  /// Makes the executable hold the front end and the interpreter.
  void requireBinder() { needsBinder = true; }
  /// A path as the module records it: relative to the project folder.
  std::string recorded(const std::string &path) const;

  ScriptTier scriptTier = ScriptTier::Best;
  std::vector<Remark> remarks;
  Diagnostics &diagnostics;
  ir::Module module;
  /// The layouts of the result rows that the transformations lowered so far make. An absent one stands for
  /// rows whose fields only a run knows.
  std::vector<std::optional<Layout>> resultLayouts;
  /// By recorded path, the last of those that a document made, as `describeLayout` wrote it.
  Attr returnedLayouts = Attr::dict({});

  /// The passwords that were taken out of the sources, by name.
  std::map<std::string, std::string> secrets;

  ProjectOptions options;
  std::string folder;
  const std::unique_ptr<Sources> sources;
  /// Null while a program runs.
  const std::unique_ptr<ChildSearch> search;
  /// Both are null in the compiler.
  const Program *const running = nullptr;
  Binding *const binding = nullptr;
  Lowering *lowering = nullptr;

private:
  struct Checkpoint;

  void lower(const Setting &root, Lowering &state);
  Checkpoint checkpoint() const;
  void rollBack(const Checkpoint &start);

  /// By document.
  std::vector<std::string> paths;
  std::vector<std::string> leftOut;
  bool needsBinder = false;
};

/// The name of a job or transformation, and the `settings` that the runtime enters it with.
ir::Document readHeader(const Project &project, const Setting &root);

} // namespace ktrc::frontend
