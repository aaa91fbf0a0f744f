// Whether a file is well-formed XML.
#pragma once

#include "runtime/base/arena.h"

#include <string>

namespace ktrc {

/// The line and the cause of the first fault, or nothing. Throws if the file cannot be read.
std::string findXmlFault(Arena &arena, std::string_view path);

} // namespace ktrc
