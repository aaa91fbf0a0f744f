// Which file a reference to a job or transformation names. The compiler and the run go by the same rules.
//
// A reference is a dictionary: the `name` as written, the `extension` that it may lack, the caller's
// `folder`, perhaps a `repository`, whether it is `byName` there, and its `document` if no run can change
// that.
#pragma once

#include "runtime/engine/program.h"
#include "runtime/engine/scope.h"

namespace ktrc {

/// The local path of one that the front end recorded relative to the project folder.
std::string projectPath(const std::string &recorded, const std::string &projectFolder);

/// The paths that the name, its variables replaced, may stand for, best first. Throws if there can be none.
std::vector<std::string> childPaths(const Attr &reference, const std::string &name,
                                    const std::string &projectFolder);

/// The text of the file, if the executable carries it.
const std::string *findEmbeddedSource(const Program &program, const std::string &path);

/// The path that the reference names in this run. Throws if neither the executable nor the disk has the file.
std::string findChildPath(const Program &program, const Attr &reference, const Variables &variables);

/// The same file as a document, which is read now if it was not compiled in.
const Document &findChild(const Scope &caller, const Attr &reference, const Variables &variables);

} // namespace ktrc
