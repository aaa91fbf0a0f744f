// A line at the foot of a terminal, which the next log line replaces.
#pragma once

#include <string_view>

namespace ktrc {

/// Writes to the standard error, which must be a terminal. Empty text removes the line.
void showStatus(std::string_view text);

} // namespace ktrc
