#include "frontend/sources.h"

#include "frontend/binding.h"
#include "frontend/passwords.h"
#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/io/input_file.h"
#include "runtime/io/path.h"
#include "runtime/job/children.h"

#include <algorithm>

namespace ktrc::frontend {

std::string pathOf(const Setting &setting) { return normalisePath(setting.location().file->path); }

std::string shortened(const std::string &path) {
  std::string here = joinPath(normalisePath("."), "");
  return path.starts_with(here) ? path.substr(here.size()) : path;
}

std::vector<Setting> stepsOrEntries(const Setting &root) {
  return root.tag() == "job" ? root["entries"].all("entry") : root.all("step");
}

std::string Sources::read(const std::string &path) const {
  if (const std::string *text = project.running ? findEmbeddedSource(*project.running, path) : nullptr)
    return *text;
  if (project.binding)
    return project.binding->ask([path](const Scope &, const Variables &) { return readFile(path); });
  return readFile(path);
}

std::optional<Setting> Sources::open(const std::string &path, Location reference) {
  std::string absolute = normalisePath(path);
  if (auto found = roots.find(absolute); found != roots.end())
    return found->second;
  std::string bytes;
  try {
    bytes = read(absolute);
  } catch (const Error &error) {
    project.diagnostics.error(reference, "unreadable-file", error.message);
    return std::nullopt;
  }
  std::string shown = documents.empty() ? path : shortened(absolute);
  std::optional<Setting> root = parse(shown, bytes);
  if (root && !project.running) {
    // The search for passwords consumes every setting, so lowering needs a fresh tree even if it finds none.
    std::optional<std::string> clean = withoutPasswords(*root, project.secrets);
    root = parse(shown, clean ? cleanTexts[absolute] = *clean : bytes);
  }
  contents[absolute] = std::move(bytes);
  if (root)
    roots.emplace(absolute, *root);
  return root;
}

std::optional<Setting> Sources::parse(const std::string &path, std::string_view bytes) {
  Diagnostics::Subject subject(project.diagnostics, "");
  Setting root = documents.emplace_back(path, bytes, project.diagnostics).root();
  if (root.tag() == "job" || root.tag() == "transformation")
    return root;
  if (root.exists())
    root.error("not-kettle",
               fmt::format("this is no Kettle job or transformation: its root element is <{}>", root.tag()));
  return std::nullopt;
}

Setting Sources::rootOf(const Setting &setting) {
  const SourceFile *file = setting.location().file;
  return std::ranges::find(documents, file, [](const XmlDocument &xml) { return &xml.source(); })->root();
}

static void visitLeaves(const Setting &element,
                        FunctionRef<void(const Setting &parent, const Setting &)> visit) {
  for (const Setting &child : element.children()) {
    if (child.children().empty())
      visit(element, child);
    else
      visitLeaves(child, visit);
  }
}

/// The base names with which steps may read Kettle files as data. An empty one may be any.
static void addNamesRead(const Setting &root, std::set<std::string> &names) {
  for (const Setting &element : stepsOrEntries(root)) {
    // Those that call or write a document do not read it as data.
    if (element["specification_method"].exists() || element["type"].text() == "TRANS" ||
        element["type"].text() == "JOB" || element["mappings"].exists())
      continue;
    visitLeaves(element, [&](const Setting &parent, const Setting &leaf) {
      if (leaf.tag() == "description" || (leaf.tag() == "name" && parent.tag() == element.tag()))
        return;
      std::string text = leaf.text(), name = text.substr(text.find_last_of("/\\") + 1);
      if (name.ends_with(".kjb") || name.ends_with(".ktr") || name.ends_with(".Filename.Name}"))
        names.insert(Variables::hasReferences(name) ? "" : name);
    });
  }
}

static bool mayReadFiles(const Setting &element) {
  std::string kind = asciiLower(element["type"].text());
  auto has = [&](std::string_view word) { return kind.find(word) != kind.npos; };
  return (has("input") || has("file") || has("xml") || has("xs")) && !has("output");
}

void Sources::embed() {
  std::set<std::string> namesRead;
  for (const auto &[path, root] : roots)
    addNamesRead(root, namesRead);
  // The name may reach the reader in a field or a variable, from another step or document.
  if (std::ranges::none_of(roots, [](const auto &file) {
        return std::ranges::any_of(stepsOrEntries(file.second), mayReadFiles);
      }))
    namesRead.clear();
  Attr embedded = Attr::list();
  for (const auto &[path, root] : roots) {
    bool isData = namesRead.contains("") || namesRead.contains(std::string(baseName(path)));
    if (isData || carried.contains(path))
      embedded.add(Attr::dict({{"path", project.recorded(path)},
                               {"isData", isData},
                               {"text", cleanTexts.contains(path) ? cleanTexts[path] : contents[path]}}));
  }
  if (!embedded.items().empty())
    project.module.settings.set("sources", std::move(embedded));
}

} // namespace ktrc::frontend
