// The entries that get and put files by SFTP. A source is deleted only once its copy is whole.
#include "runtime/base/error.h"
#include "runtime/engine/row_block.h"
#include "runtime/io/file_operations.h"
#include "runtime/io/path.h"
#include "runtime/io/wildcard.h"
#include "runtime/job/file_work.h"
#include "runtime/network/sftp_client.h"

#include <algorithm>

namespace ktrc {
namespace {

std::vector<std::string> namesInRows(const EntryRun &run) {
  std::vector<std::string> names;
  for (Line &line : readLines(run, {"name"}))
    if (!line[0].empty())
      names.push_back(std::move(line[0]));
  return names;
}

bool getFiles(EntryRun &run) {
  bool fromRows = run.flag("fromRows");
  std::vector<std::string> wanted = namesInRows(run);
  if (fromRows && wanted.empty())
    return true;
  std::string folder = run.expanded("remoteFolder"), localFolder = run.path("localFolder");
  requireFolder(localFolder, run.flag("createFolder"));
  Wildcard names(fromRows ? "" : run.expanded("wildcard"));
  SftpClient client(run.job, {run.settings, run.variables});
  for (const std::string &name : client.list(folder)) {
    std::string target = joinPath(localFolder, name);
    if (!(fromRows ? std::ranges::count(wanted, name) > 0 : names.selects(name)) ||
        !client.get(folder, name, target))
      continue;
    if (run.flag("addToResult"))
      run.addResultFile(target);
    if (run.flag("remove")) {
      syncToDisk(target);
      syncToDisk(localFolder);
      client.remove(folder, name);
    }
  }
  return true;
}

std::vector<std::string> filesToPut(const EntryRun &run) {
  std::vector<std::string> files;
  for (const std::string &name : namesInRows(run))
    files.push_back(localPath(name));
  if (run.flag("fromResultFiles"))
    for (const auto &[path, file] : run.result.files)
      files.push_back(path);
  if (run.flag("fromRows") || run.flag("fromResultFiles"))
    return files;

  Wildcard names(run.expanded("wildcard"));
  bool hasFiles = false;
  walkFolder(run.path("localFolder"), Descend::No, [&](const FolderItem &item) {
    hasFiles |= !item.isFolder;
    if (!item.isFolder && names.selects(item.name))
      files.push_back(item.path);
  });
  if (!hasFiles && !run.flag("mayBeEmpty"))
    fail("there is no file to put in '{}'", run.path("localFolder"));
  return files;
}

bool putFiles(EntryRun &run) {
  SftpClient client(run.job, {run.settings, run.variables});
  for (const std::string &path : filesToPut(run))
    if (client.putFile(path, run.expanded("remoteFolder"), run.expanded("doneFolder")) &&
        run.flag("addToResult"))
      run.addResultFile(path);
  return true;
}

} // namespace

KTRC_ENTRY(sftp_get, getFiles);
KTRC_ENTRY(sftp_put, putFiles);

} // namespace ktrc
