// Files that the executable carries, and that stand in where the file itself is gone.
#pragma once

#include <string>

namespace ktrc {

/// Call it before anything runs. The bytes must outlive the run.
void embedFile(std::string path, std::string_view bytes);
/// Null if the local path has no stand-in.
const std::string_view *findEmbeddedFile(const std::string &path);
/// As `open` for reading, with a stand-in for a missing file.
int openOrStandIn(const std::string &path);

} // namespace ktrc
