#include "runtime/textfile/source_files.h"

#include "runtime/io/folder.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/io/time_stamp.h"

namespace ktrc {

static FileStatus requireStatus(const std::string &path) {
  std::optional<FileStatus> status = statusOf(path);
  if (!status)
    failWithErrno("open", path);
  return *status;
}

void SourceFiles::list() {
  if (settings["file"].isSet()) {
    files.push_back({step.variables.expand(settings["file"].text())});
    if (files.back().name.empty())
      fail("the file name is empty");
    if (settings["required"].flag())
      requireStatus(localPath(files.back().name));
    return;
  }
  listed = listFiles(settings["files"], step.variables);
  if (!listed.missing.empty() && !settings["ignore_missing"].flag())
    listed.requireAll();
  for (const std::string &path : listed.files)
    files.push_back({path, path});
}

void SourceFiles::add(std::span<const Value> row, std::span<const Type> types) {
  SourceFile file = {std::string(row[0].text())};
  for (size_t i = 1; i < row.size(); ++i)
    file.values.push_back(arena.copy(row[i], types[i]));
  if (!settings["search_folders"].flag())
    return files.push_back(file);
  file.path = localPath(step.variables.expand(file.name));
  if (!isFolder(file.path))
    return files.push_back(file);
  FileList found;
  found.add({.name = file.path, .wildcard = ".*", .includeSubfolders = true});
  for (const std::string &path : found.files)
    files.push_back({path, path, file.values});
}

void SourceFiles::report(const std::string &path, std::string_view problem) const {
  step.log(LogLevel::Basic, fmt::format("WARNING: skipping '{}'. {}", path, problem));
  const Attr &where = settings["missing_report"];
  if (!where.isSet())
    return;
  std::string name = joinPath(localPath(step.variables.expand(where["folder"].text())), baseName(path)) +
                     timeStamp(where["time_mask"].text()) + where["suffix"].text();
  createParentFolders(name);
  OutputFile file(name);
  file.write(fmt::format("{}\n", problem));
  file.publish();
  step.scope->addResultFile(name, step.name);
}

void SourceFiles::checkRequired() const {
  if (!settings["ignore_missing"].flag())
    return listed.requireAll();
  for (const std::string &path : listed.missing)
    report(path, "This file does not exist");
  for (const std::string &path : listed.inaccessible)
    report(path, "This file was not accessible");
}

Value SourceFiles::fact(std::string_view kind, const SourceFile &file) {
  if (kind == "hidden")
    return Value::ofInteger(baseName(file.path).starts_with('.'));
  if (kind == "modified")
    return Value::ofInteger(requireStatus(file.path).modifiedMillis);
  std::string text = kind == "name"        ? file.name
                     : kind == "path"      ? file.path
                     : kind == "base_name" ? std::string(baseName(file.path))
                     : kind == "extension" ? std::string(extensionOf(file.path))
                     : kind == "folder"    ? std::string(parentFolder(file.path))
                     : kind == "size"      ? std::to_string(requireStatus(file.path).size)
                                           : fileUri(kind == "uri" ? file.path : "/");
  return Value::ofText(arena.copy(text));
}

void SourceFiles::describe(SourceFile &file) {
  if (file.path.empty())
    file.path = localPath(file.name);
  for (const Attr &kind : settings["facts"].items())
    file.values.push_back(fact(kind.text(), file));
}

uint64_t SourceFiles::totalSize() const {
  uint64_t size = 0;
  for (const SourceFile &file : files)
    size += requireStatus(localPath(file.name)).size;
  return size;
}

} // namespace ktrc
