// Lowers a StreamSets Data Collector export to a transformation whose rows each hold one record.
#pragma once

#include "frontend/project.h"

namespace ktrc::frontend::streamsets {

/// Reads the file at `file.path` into `file`, at which diagnostics point, and completes the project's module.
/// Scripts may read the granted folders.
void compilePipeline(Project &project, SourceFile &file, std::span<const std::string> grants);

} // namespace ktrc::frontend::streamsets
