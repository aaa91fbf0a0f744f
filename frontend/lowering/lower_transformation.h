// Lowers a transformation to the dataflow IR, one step after another, inferring row layouts on the way.
#pragma once

#include "frontend/project.h"

namespace ktrc::frontend {

struct Inlining;

/// Accounts for all of the document but its name and parameters.
void lowerTransformation(Project &project, const Setting &root, ir::Document &document);
/// The same, adding to a transformation that may already hold the steps of a caller.
void lowerSteps(Project &project, const Setting &root, const std::string &name,
                ir::Transformation &transformation, Inlining *inlining);
/// Reports the steps whose kinds ktrc lacks, in a transformation that only a run can lower.
void checkStepKinds(Project &project, const Setting &root);

} // namespace ktrc::frontend
