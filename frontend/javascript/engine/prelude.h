// The JavaScript that runs before a step's own: a description of the step, and those files of prelude/ that
// it needs.
#pragma once

#include "frontend/javascript/engine/usage.h"

namespace ktrc::frontend::js {

/// Gives bytecode, in the order to run it, and has the executable link the built-ins that the engine may
/// call. `passed` holds the positions of the input fields that the engine gets.
std::vector<std::string> compilePrelude(Project &project, const ScriptStep &script, const Usage &usage,
                                        const std::vector<size_t> &passed, bool usesXml);

} // namespace ktrc::frontend::js
