// Has the kernel keep a trial run from changing files. Both bind the calling thread and all that it starts,
// for good, and throw if the kernel lacks Landlock.
#pragma once

#include <string>

namespace ktrc::tool {

void forbidWritingAndPrograms();
void forbidWritingOutside(const std::string &folder);

} // namespace ktrc::tool
