#include "frontend/project.h"

#include "frontend/jobs/lower_job.h"
#include "frontend/lowering/lower_transformation.h"
#include "runtime/base/error.h"
#include "runtime/io/input_file.h"

#include <algorithm>
#include <filesystem>

namespace ktrc::frontend {

static Attr readParameters(const Setting &list) {
  Attr parameters = Attr::list();
  for (const Setting &parameter : list.all("parameter"))
    parameters.add(Attr::dict({{"name", parameter["name"].text()},
                               {"default", parameter["default_value"].text()},
                               {"description", parameter["description"].text()}}));
  return parameters;
}

std::optional<uint32_t> Project::load(const std::string &path, Location reference) {
  std::filesystem::path absolute = std::filesystem::absolute(path).lexically_normal();
  if (auto found = std::ranges::find(paths, absolute.string()); found != paths.end())
    return static_cast<uint32_t>(found - paths.begin());

  std::string bytes;
  try {
    bytes = readFile(absolute);
  } catch (const Error &error) {
    diagnostics.error(reference, "unreadable-file", error.message);
    return std::nullopt;
  }
  if (paths.empty())
    folder = absolute.parent_path();
  Diagnostics::Subject subject(diagnostics, "");
  std::string shown =
      paths.empty() ? path : absolute.lexically_proximate(std::filesystem::current_path()).string();
  Setting root = sources.emplace_back(shown, bytes, diagnostics).root();
  if (!root.exists())
    return std::nullopt;
  if (root.tag() != "job" && root.tag() != "transformation") {
    root.error("not-kettle",
               fmt::format("this is no Kettle job or transformation: its root element is <{}>", root.tag()));
    return std::nullopt;
  }

  // The place is taken before lowering, which loads children and may come back to this file.
  auto index = static_cast<uint32_t>(paths.size());
  paths.push_back(absolute);
  ir::Document document{.isJob = root.tag() == "job"};
  Setting header = document.isJob ? root : root["info"];
  document.name = header["name"].textOr(absolute.stem().string());
  document.settings = Attr::dict({{"path", absolute.lexically_relative(folder).string()},
                                  {"parameters", readParameters(header["parameters"])}});
  module.documents.push_back(document);
  (document.isJob ? lowerJob : lowerTransformation)(*this, root, document);
  module.documents[index] = std::move(document);
  return index;
}

} // namespace ktrc::frontend
