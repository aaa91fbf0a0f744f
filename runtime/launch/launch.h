// The start of every run: Pan's and Kitchen's command line, configuration, log frame and exit code.
#pragma once

#include "runtime/engine/program.h"

namespace ktrc {

/// Runs the program's first document. `commandLine` starts with the program's own name.
int launch(Program &program, std::span<const char *const> commandLine);

} // namespace ktrc
