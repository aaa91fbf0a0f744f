#include "runtime/job/children.h"

#include "runtime/base/ascii.h"
#include "runtime/base/environment.h"
#include "runtime/base/error.h"
#include "runtime/engine/binder.h"
#include "runtime/io/folder.h"
#include "runtime/io/path.h"

#include <algorithm>

namespace ktrc {

std::string projectPath(const std::string &recorded, const std::string &projectFolder) {
  return normalisePath(recorded.starts_with('/') ? recorded : joinPath(projectFolder, recorded));
}

std::vector<std::string> childPaths(const Attr &reference, const std::string &name,
                                    const std::string &projectFolder) {
  std::vector<std::string> spellings = {name}, paths;
  if (const std::string &extension = reference["extension"].text(); !asciiLower(name).ends_with(extension))
    spellings.insert(spellings.begin(), name + extension);
  bool isPlain = name.find(':') == name.npos && !name.starts_with('\\');
  for (const std::string &spelling : spellings) {
    auto within = [&](std::string_view key) {
      return localPath(joinPath(projectPath(reference[key].text(), projectFolder), spelling));
    };
    size_t first = paths.size();
    paths.push_back(localPath(spelling));
    if (isPlain && !name.starts_with('/'))
      paths.push_back(within("folder"));
    if (isPlain && reference["repository"].isSet())
      paths.insert(reference["byName"].flag() ? paths.begin() + static_cast<ptrdiff_t>(first) : paths.end(),
                   within("repository"));
  }
  return paths;
}

static bool liesAt(const Attr &file, const std::string &path) {
  const std::string &recorded = file["path"].text();
  return baseName(recorded) == baseName(path) && projectPath(recorded, environment.projectFolder) == path;
}

static const Document *findCompiled(const Program &program, const std::string &path) {
  auto found = std::ranges::find_if(
      program.documents, [&](const Document &document) { return liesAt(document.settings, path); });
  return found == program.documents.end() ? nullptr : &*found;
}

const std::string *findEmbeddedSource(const Program &program, const std::string &path) {
  for (const Attr &source : program.settings["sources"].items())
    if (liesAt(source, path))
      return &source["text"].text();
  return nullptr;
}

std::string findChildPath(const Program &program, const Attr &reference, const Variables &variables) {
  std::string name = variables.expand(reference["name"].text());
  if (Variables::hasReferences(name)) {
    Variables completed = variables;
    const Attr &defined = program.settings["defined"];
    for (const std::string &variable : defined.keys())
      if (!variables.find(variable))
        completed.set(variable, defined[variable].text());
    name = completed.expand(name);
  }
  // A name that the compiler followed to a file keeps that meaning, wherever the project lies now.
  for (const Attr &known : program.settings["childNames"].items())
    if (known["name"].text() == name && known["extension"].text() == reference["extension"].text())
      return projectPath(known["path"].text(), environment.projectFolder);

  std::vector<std::string> paths = childPaths(reference, name, environment.projectFolder);
  for (const std::string &path : paths) {
    if (findCompiled(program, path) || findEmbeddedSource(program, path))
      return path;
    if (std::optional<FileStatus> status = statusOf(path); status && !status->isFolder)
      return path;
  }
  if (Variables::hasReferences(name))
    fail("cannot find '{}', in which a variable has no value", name);
  fail("'{}' does not exist, and was not compiled into this executable", paths.front());
}

const Document &findChild(const Scope &caller, const Attr &reference, const Variables &variables) {
  const Program &program = *caller.program;
  if (reference["document"].isSet())
    return program.documents[reference["document"].integer()];
  std::string path = findChildPath(program, reference, variables);
  if (const Document *compiled = findCompiled(program, path))
    return *compiled;
  if (!ktrc_binder)
    fail("'{}' was not compiled into this executable", path);
  return ktrc_binder()->load(program, path);
}

} // namespace ktrc
