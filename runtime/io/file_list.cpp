#include "runtime/io/file_list.h"

#include "runtime/base/error.h"
#include "runtime/io/file_operations.h"
#include "runtime/io/folder.h"
#include "runtime/io/path.h"
#include "runtime/io/wildcard.h"

#include <algorithm>

namespace ktrc {

void FileList::add(const FileSelection &selection) {
  if (selection.name.empty())
    return;
  std::string path = localPath(selection.name);
  std::optional<FileStatus> status = statusOf(path);
  if (!status || !isReadable(path)) {
    if (selection.required)
      (status ? inaccessible : missing).push_back(path);
    return;
  }
  if (!status->isFolder) {
    files.push_back(path);
    return;
  }

  Wildcard wildcard(selection.wildcard, selection.excludeWildcard);
  FileTypes unwanted = selection.types == FileTypes::All     ? FileTypes::All
                       : selection.types == FileTypes::Files ? FileTypes::Folders
                                                             : FileTypes::Files;
  size_t before = files.size();
  walkFolder(path, descendIf(selection.includeSubfolders), [&](const FolderItem &item) {
    if ((item.isFolder ? FileTypes::Folders : FileTypes::Files) != unwanted && wildcard.selects(item.name) &&
        (!item.isLink || pathExists(item.path)))
      files.push_back(item.path);
  });
  if (files.size() == before && selection.required)
    inaccessible.push_back(path);
  std::ranges::sort(files);
}

void FileList::requireAll() const {
  std::string message;
  for (const std::string &path : missing)
    message += fmt::format("the required file '{}' is missing\n", path);
  for (const std::string &path : inaccessible)
    message += isFolder(path)
                   ? fmt::format("nothing that matches can be read in the required folder '{}'\n", path)
                   : fmt::format("the required file '{}' cannot be read\n", path);
  if (!message.empty())
    fail("{}", message.substr(0, message.size() - 1));
}

std::vector<FileSelection> expandSelections(const Attr &selections, const Variables &variables,
                                            FileTypes types) {
  std::vector<FileSelection> expanded;
  for (const Attr &line : selections.items())
    expanded.push_back({variables.expand(line["name"].text()), variables.expand(line["wildcard"].text()),
                        variables.expand(line["exclude"].text()), line["required"].flag(),
                        line["subfolders"].flag(), types});
  return expanded;
}

FileList listFiles(const Attr &selections, const Variables &variables, FileTypes types) {
  FileList list;
  for (const FileSelection &selection : expandSelections(selections, variables, types))
    list.add(selection);
  return list;
}

} // namespace ktrc
