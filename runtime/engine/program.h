// Everything that an executable can run: its jobs and transformations, as data plus stage code.
#pragma once

#include "runtime/base/function_ref.h"
#include "runtime/engine/plan.h"

namespace ktrc {

/// A job or a transformation.
struct Document {
  bool isJob = false;
  std::string name;
  /// What the front end recorded: `path` (relative to the project folder), `parameters`, and so on.
  Attr settings;
  TransformationPlan transformation;
  /// A job's `entries` and `hops`, as ir::describe writes them.
  Attr job;
};

class Program {
public:
  /// Gives the code of the stage with this ordinal, counted over the whole program.
  using StageLookup = FunctionRef<std::shared_ptr<const StageCode>(size_t ordinal)>;

  /// Takes what ir::describe gave.
  Program(const Attr &description, StageLookup findStage);

  /// The module's settings.
  Attr settings;
  /// The first is the one to start.
  std::vector<Document> documents;
};

} // namespace ktrc
