#include "frontend/children.h"

#include "runtime/base/error.h"
#include "runtime/base/variables.h"
#include "runtime/io/path.h"

namespace ktrc::frontend {

/// As short as the working folder allows, for diagnostics.
static std::string shortened(const std::string &path) {
  std::string here = joinPath(normalisePath("."), "");
  return path.starts_with(here) ? path.substr(here.size()) : path;
}

Attr referToChild(Project &project, const ir::Document &caller, const Setting &where,
                  const std::string &name) {
  std::string folder = normalisePath(parentFolder(where.location().file->path));
  Variables variables;
  std::string own = caller.isJob ? "Internal.Job." : "Internal.Transformation.";
  for (const std::string &variable : {own + "Filename.Directory", own + "Repository.Directory",
                                      std::string("Internal.Entry.Current.Directory")})
    variables.set(variable, fileUri(folder));
  for (const Attr &parameter : caller.settings["parameters"].items())
    variables.set(parameter["name"].text(), parameter["default"].text());

  Attr reference = Attr::dict({{"name", name}});
  try {
    std::string expanded = variables.expand(name);
    if (Variables::hasReferences(expanded))
      fail("a variable in it has no default");
    // The run looks the child up anew if it gives another value to a parameter that the name depends on.
    Attr assumed = Attr::dict({});
    for (const Attr &parameter : caller.settings["parameters"].items()) {
      Variables without = variables;
      without.unset(parameter["name"].text());
      if (without.expand(name) != expanded)
        assumed.set(parameter["name"].text(), parameter["default"]);
    }

    // Kettle starts a relative name at the run's working folder, which is not known yet.
    std::string path = localPath(expanded);
    if (!pathExists(path) && !expanded.starts_with('/') && !expanded.starts_with("file:"))
      path = localPath(joinPath(folder, expanded));
    if (std::optional<uint32_t> document = project.load(shortened(path), where.location()))
      reference.set("document", *document).set("assumed", assumed);
  } catch (const Error &error) {
    where.error("unknown-child", fmt::format("calls `{}`, which cannot be found: {}", name, error.message));
  }
  return reference;
}

} // namespace ktrc::frontend
