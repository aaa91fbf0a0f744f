// Settings that name a character encoding.
#pragma once

#include "frontend/project.h"

namespace ktrc::frontend {

/// The setting's text, which may be empty or hold variables. Reports an unknown name, and makes the
/// executable link the tables that the encoding may need.
std::string readEncoding(Project &project, const Setting &setting);
/// For input that names its own encoding.
void linkAllEncodings(Project &project);

} // namespace ktrc::frontend
