#include "frontend/child_search.h"

#include "frontend/sources.h"
#include "runtime/base/ascii.h"
#include "runtime/base/error.h"
#include "runtime/io/path.h"
#include "runtime/io/properties.h"
#include "runtime/job/children.h"

#include <algorithm>
#include <filesystem>

#include <fnmatch.h>

namespace ktrc::frontend {
namespace {

namespace fs = std::filesystem;

/// Marks in expanded text: for any text at all, and before what depends on where the project lies.
constexpr char anyText = '\x01', projectPlace = '\x02';

bool has(std::string_view text, char mark) { return text.find(mark) != text.npos; }

std::string unmarked(std::string text) {
  std::erase(text, projectPlace);
  return text;
}

void addOnce(std::vector<std::string> &list, std::string item) {
  if (std::ranges::count(list, item) == 0)
    list.push_back(std::move(item));
}

struct Reference {
  size_t begin;
  size_t end;
  std::string name;
};

std::optional<Reference> firstReference(const std::string &text) {
  size_t begin = std::min(text.find("${"), text.find("%%"));
  if (begin == text.npos)
    return std::nullopt;
  std::string_view closer = text[begin] == '$' ? "}" : "%%";
  size_t close = text.find(closer, begin + 2);
  if (close == text.npos)
    return std::nullopt;
  return Reference{begin, close + closer.size(), text.substr(begin + 2, close - begin - 2)};
}

size_t startOfBaseName(std::string_view name) { return name.find_last_of("/\\") + 1; }

std::string withAnyValues(std::string text) {
  while (std::optional<Reference> reference = firstReference(text))
    text.replace(reference->begin, reference->end - reference->begin, 1, anyText);
  return text;
}

bool fits(std::string_view pattern, const std::string &path) {
  std::string glob;
  for (char c : pattern)
    glob += c == anyText ? "*" : has("*?[\\", c) ? std::string{'\\', c} : std::string{c};
  return fnmatch(glob.c_str(), path.c_str(), 0) == 0;
}

/// The nearest few, from the folder itself upwards.
std::vector<std::string> foldersAbove(std::string folder) {
  constexpr size_t most = 6;
  std::vector<std::string> folders;
  for (; folders.size() < most && folder != "/"; folder = std::string(parentFolder(folder)))
    folders.push_back(folder);
  return folders;
}

} // namespace

Variables ChildSearch::ownVariables(const Setting &where) const {
  Setting root = project.sources->rootOf(where);
  std::string path = pathOf(root), folder = projectPlace + fileUri(parentFolder(path));
  std::string prefix = root.tag() == "job" ? "Internal.Job." : "Internal.Transformation.";
  Variables own;
  own.set("Internal.Entry.Current.Directory", folder);
  own.set(prefix + "Filename.Directory", folder);
  own.set(prefix + "Repository.Directory", folder);
  own.set(prefix + "Filename.Name", std::string(baseName(path)));
  own.set(prefix + "Name", readHeader(project, root).name);
  return own;
}

void ChildSearch::learn(const std::string &name, const std::string &value, const Setting &where) {
  if (!value.empty() && value != "${" + name + "}")
    addOnce(values[name], Variables::hasReferences(value) ? ownVariables(where).expand(value) : value);
}

void ChildSearch::learnDefaults(const Setting &root) {
  ir::Document header = readHeader(project, root);
  for (const Attr &parameter : header.settings["parameters"].items())
    learn(parameter["name"].text(), parameter["default"].text(), root);
  ownVariables(root).forEach([&](const std::string &name, const std::string &value) {
    // A child sees those of its nearest caller.
    values[name] = {value};
  });
}

void ChildSearch::learnFile(const Setting &file) {
  for (const std::string &name : expansions(file.text(), ownVariables(file))) {
    try {
      std::string path = localPath(unmarked(name));
      for (const Property &property : readProperties(path, "UTF-8"))
        learn(property.key, property.value, file);
      propertiesFiles.insert(path);
    } catch (const Error &) {
      // It may exist only where the job runs.
    }
  }
}

void ChildSearch::learnGenerated(const std::string &name) {
  generated.insert(withAnyValues(name.substr(startOfBaseName(name))));
}

std::vector<std::string> ChildSearch::expansions(const std::string &text, const Variables &own,
                                                 unsigned depth) {
  constexpr size_t deepest = 6, most = 64;
  std::optional<Reference> reference = firstReference(text);
  if (!reference)
    return {text};
  std::vector<std::string> candidates, heads, results;
  if (const std::string *value = own.find(reference->name)) {
    candidates = {*value};
  } else if (const std::string *defined = project.options.defined.find(reference->name)) {
    candidates = {*defined};
    definedInUse.insert(reference->name);
  } else {
    if (auto found = values.find(reference->name); found != values.end())
      candidates = found->second;
    if (const std::string *likely = project.options.likely.find(reference->name))
      addOnce(candidates, *likely);
  }
  for (size_t i = 0; depth < deepest && i < candidates.size() && heads.size() < most; ++i)
    for (std::string &head : expansions(candidates[i], own, depth + 1))
      addOnce(heads, std::move(head));
  if (heads.empty())
    heads = {{anyText}};
  for (const std::string &tail : expansions(text.substr(reference->end), own, depth))
    for (size_t i = 0; i < heads.size() && results.size() < most; ++i)
      results.push_back(text.substr(0, reference->begin) + heads[i] + tail);
  return results;
}

std::optional<std::string> ChildSearch::findFile(const Attr &reference, const std::string &name) {
  try {
    for (const std::string &path : childPaths(reference, unmarked(name), project.folder)) {
      if (!pathExists(path) || isFolder(path))
        continue;
      if (!has(name, projectPlace) && (has(name, ':') || name.starts_with('/') || name.starts_with('\\')))
        followed.emplace(std::pair(name, reference["extension"].text()), path);
      return path;
    }
  } catch (const Error &) {
    // Such as a Windows path, which `reportMissing` explains.
  }
  return std::nullopt;
}

const std::vector<std::string> &ChildSearch::kettleFilesUnder(const std::string &folder) {
  constexpr size_t mostVisited = 50'000;
  auto [listing, isNew] = listings.try_emplace(folder);
  std::vector<std::string> &files = listing->second;
  if (!isNew)
    return files;
  std::error_code problem;
  fs::recursive_directory_iterator item(folder, fs::directory_options::skip_permission_denied, problem);
  for (size_t visited = 0; !problem && item != end(item) && visited < mostVisited;
       item.increment(problem), ++visited) {
    std::string name = asciiLower(item->path().filename().string());
    if (name.starts_with('.'))
      item.disable_recursion_pending();
    else if (name.ends_with(".ktr") || name.ends_with(".kjb"))
      files.push_back(item->path());
  }
  std::ranges::sort(files);
  return files;
}

void ChildSearch::addMatches(const Attr &reference, const std::string &marked,
                             std::vector<std::string> &paths) {
  std::string pattern = unmarked(marked);
  std::ranges::replace(pattern, '\\', '/');
  const std::string &extension = reference["extension"].text();
  std::string folder = project.options.repository.empty() ? project.folder : project.options.repository;
  auto addFrom = [&](const std::string &top, std::string_view wanted) {
    for (const std::string &file : kettleFilesUnder(top))
      if (asciiLower(file).ends_with(extension) && fits(wanted, file))
        addOnce(paths, file);
  };
  if (pattern.starts_with(anyText)) {
    for (size_t up; (up = pattern.find("/..")) != pattern.npos;)
      pattern.replace(0, up + 3, 1, anyText);
    pattern += asciiLower(pattern).ends_with(extension) ? "" : extension;
    addFrom(folder, pattern);
    // `${HOME}/common/load.ktr` says enough to be sought above the project folder too.
    size_t slash = pattern.rfind('/');
    bool namesFolder = slash != pattern.npos && slash > 1 && !has(pattern.substr(1), anyText);
    for (const std::string &above : foldersAbove(folder))
      if (namesFolder && paths.empty() && project.options.repository.empty())
        if (std::string path = joinPath(above, pattern.substr(pattern.find_first_not_of('/', 1)));
            pathExists(path))
          paths.push_back(path);
    return;
  }
  try {
    for (const std::string &wanted : childPaths(reference, pattern, project.folder)) {
      std::string_view known = std::string_view(wanted).substr(0, wanted.find(anyText));
      if (std::string top(parentFolder(known)); top != "/")
        addFrom(top, wanted);
    }
  } catch (const Error &) {
    // A path of another machine matches nothing here.
  }
}

ChildSearch::Matches ChildSearch::find(const ChildName &child) {
  Attr reference = describeChild(project, child);
  Variables own = ownVariables(child.where);
  size_t cut = startOfBaseName(child.text);
  std::string base = withAnyValues(own.expand(child.text.substr(cut)));
  Matches matches{.isFixed = !firstReference(own.expand(child.text))};
  if (std::ranges::any_of(generated, [&](const std::string &name) { return fits(name, base); })) {
    project.requireBinder();
    return {};
  }

  std::vector<std::string> names = expansions(child.text, own);
  for (const std::string &name : names)
    if (std::optional<std::string> path = has(name, anyText) ? std::nullopt : findFile(reference, name))
      addOnce(matches.paths, *path);
  // Where the caller's own directory does not tell, the repository starts at the nearest folder that fits.
  std::string slashed = child.text;
  std::ranges::replace(slashed, '\\', '/');
  if (child.isByName && matches.isFixed && slashed.starts_with('/') && project.options.repository.empty())
    for (const std::string &above : foldersAbove(std::string(parentFolder(pathOf(child.where)))))
      if (std::string path = normalisePath(above + slashed + reference["extension"].text());
          matches.paths.empty() && pathExists(path))
        followed.emplace(std::pair(child.text, reference["extension"].text()),
                         matches.paths.emplace_back(path));
  if (matches.paths.size() == 1)
    matches.expected = matches.paths.front();
  if (matches.isFixed && !matches.paths.empty())
    return matches;

  // Any value may come into the base name, but a name that is all one variable would match every file.
  project.requireBinder();
  bool isComputed = has(base, anyText);
  if (isComputed && (cut > 0 || matches.paths.empty()))
    for (const std::string &folder : expansions(child.text.substr(0, cut), own))
      addMatches(reference, folder + base, matches.paths);
  if (!matches.isFixed && matches.paths.empty())
    addMatches(reference, withAnyValues(own.expand(child.text)), matches.paths);
  if (matches.paths.size() == 1 && !isComputed)
    matches.expected = matches.paths.front();
  if (matches.paths.empty() && !isComputed)
    reportMissing(child, names.front());
  else if (matches.paths.empty())
    child.where.warning("unknown-child",
                        fmt::format("calls `{}`, which matches no file of the project; the run will read it "
                                    "from disk, unless --include compiles it in",
                                    child.text));
  std::string files;
  for (const std::string &path : matches.paths)
    files += fmt::format("`{}`, ", shortened(path));
  project.remark(child.text, child.where.location(),
                 files.empty() ? "is read from disk" : "stands for " + files + "or another file on disk");
  return {matches.paths, matches.expected};
}

/// The flag that makes the name, whose folder is `wrong`, stand for the file at `path`.
static std::string flagFor(const ChildName &child, std::string wrong, const std::string &path) {
  std::string right(parentFolder(path));
  std::optional<Reference> variable = firstReference(child.text);
  bool startsWithVariable = variable && variable->begin == 0 && !variable->name.starts_with("Internal.");
  if (startsWithVariable)
    wrong = child.text.substr(variable->end,
                              std::max(startOfBaseName(child.text), variable->end) - variable->end);
  std::ranges::replace(wrong, '\\', '/');
  while (wrong.ends_with('/'))
    wrong.pop_back();
  if (startsWithVariable || child.isByName) {
    if (!right.ends_with(wrong))
      return {};
    right.resize(right.size() - wrong.size());
    return startsWithVariable ? fmt::format("--define '{}={}'", variable->name, right)
                              : fmt::format("--repository '{}'", right);
  }
  if (variable || wrong.empty())
    return {};
  if (wrong.starts_with("file:"))
    wrong.erase(0, wrong.find_first_not_of('/', 5) - (wrong.find(':', 5) == wrong.npos ? 1 : 0));
  // The shortest prefix serves the most other names.
  while (has(wrong, '/') && wrong.rfind('/') > 0 && baseName(wrong) == baseName(right)) {
    wrong = std::string(parentFolder(wrong));
    right = std::string(parentFolder(right));
  }
  return fmt::format("--map-path '{}={}'", wrong, right);
}

void ChildSearch::reportMissing(const ChildName &child, const std::string &expanded) {
  std::string message = fmt::format("calls `{}`, which cannot be found", child.text);
  if (has(expanded, anyText))
    message += ", since a variable in it has no known value";
  // A run may well have the variable, so only a name that is known in full is sure to fail.
  if (project.options.allowsMissing || has(expanded, anyText))
    child.where.warning("unknown-child", message + "; the run will look for it");
  else
    child.where.error("unknown-child", message);
  if (project.options.allowsMissing)
    return;

  size_t cut = startOfBaseName(expanded);
  std::string wanted = expanded.substr(cut), extension = child.isJob ? ".kjb" : ".ktr", namesake;
  wanted += asciiLower(wanted).ends_with(extension) ? "" : extension;
  std::string folder = project.folder;
  for (int up = 0; up < 3 && folder != "/"; ++up, folder = std::string(parentFolder(folder)))
    for (const std::string &file : kettleFilesUnder(folder)) {
      if (!equalsIgnoringAsciiCase(baseName(file), wanted))
        continue;
      std::string flag = baseName(file) == wanted ? flagFor(child, expanded.substr(0, cut), file) : "";
      if (!flag.empty())
        return project.diagnostics.note(
            {}, fmt::format("there is a file `{}`; to use it, add {}", shortened(file), flag));
      if (namesake.empty())
        namesake = file;
    }
  if (!namesake.empty())
    project.diagnostics.note({}, fmt::format("there is a file `{}`", shortened(namesake)));
  if (has(expanded, anyText))
    return project.diagnostics.note({}, "to compile it in, give a value with --define NAME=VALUE");
  project.diagnostics.note({},
                           fmt::format("{}, or leave it to the run with --allow-missing",
                                       has(expanded, projectPlace) ? "correct the name"
                                       : child.isByName ? "say where it lies with --repository FOLDER"
                                                        : "say where it lies with --map-path PREFIX=FOLDER"));
}

void ChildSearch::recordNames() const {
  Attr names = Attr::list(), defined;
  for (const auto &[name, path] : followed)
    names.add(
        Attr::dict({{"name", name.first}, {"extension", name.second}, {"path", project.recorded(path)}}));
  if (!names.items().empty())
    project.module.settings.set("childNames", names);
  for (const std::string &name : definedInUse)
    defined.set(name, project.options.defined.get(name));
  if (defined.isSet())
    project.module.settings.set("defined", defined);
}

} // namespace ktrc::frontend
