// The files that a script's `load()` may read, and their compilation. The compiler uses these too.
#pragma once

#include <span>
#include <string>

namespace ktrc::streamsets {

/// The real path of what `load` was given: a path or a `file:` URL. Throws unless, with all links followed,
/// it lies in one of the granted folders.
std::string grantedPath(std::string_view location, std::span<const std::string> grants);

/// QuickJS's bytecode. Throws for a syntax error.
std::string compileScript(const std::string &source, const std::string &name);
/// The text of a script's file.
std::string readScript(const std::string &path);

} // namespace ktrc::streamsets
