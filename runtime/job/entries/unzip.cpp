// Unpacks zip archives. Nothing is written outside the target folder.
#include "runtime/base/split.h"
#include "runtime/encoding/encoding.h"
#include "runtime/io/output_file.h"
#include "runtime/io/path.h"
#include "runtime/io/wildcard.h"
#include "runtime/job/file_work.h"
#include "runtime/job/zip_reader.h"
#include "runtime/time/time_zone.h"

#include <climits>
#include <cstdlib>

#include <fcntl.h>
#include <sys/stat.h>

namespace ktrc {
namespace {

/// The member's path from the archive's root, starting with a slash.
std::string safePath(const std::string &name) {
  if (!isValidUtf8(name) || name.find('\0') != name.npos)
    fail("the archive has a name that is not UTF-8");
  std::string path;
  for (std::string_view component : splitAtAny(name, "/\\")) {
    if (component == "..")
      fail("the archive's '{}' would lie outside the target folder", name);
    path.append("/").append(component);
  }
  return path;
}

/// A link that is already in the folder must not lead a member out of it.
void checkLinks(const std::string &folder, const std::string &target) {
  char root[PATH_MAX], real[PATH_MAX];
  if (!realpath(folder.c_str(), root))
    failWithErrno("open", folder);
  struct stat status;
  std::string existing = target;
  while (existing.size() > folder.size() && lstat(existing.c_str(), &status) != 0)
    existing.resize(existing.rfind('/'));
  if (!realpath(existing.c_str(), real) ||
      !fmt::format("{}/", real).starts_with(root[1] ? fmt::format("{}/", root) : "/"))
    fail("'{}' is or lies in a link that leads outside the target folder", target);
}

/// `ifExists` is SKIP, UNIQ or FAIL, or else lists the signs for which a member of that size overwrites.
bool mayReplace(const EntryRun &run, const std::string &target, int64_t newSize, int64_t oldSize) {
  const std::string &rule = run.settings["ifExists"].text();
  if (rule == "FAIL")
    fail("'{}' already exists", target);
  return rule.find(newSize < oldSize ? '<' : newSize > oldSize ? '>' : '=') != rule.npos;
}

void extract(EntryRun &run, ZipReader &zip, const std::string &archive, const std::string &folder,
             const Wildcard &wildcard) {
  std::string member = safePath(zip.name), target = folder + member;
  checkLinks(folder, target);
  if (zip.name.ends_with('/') || zip.name.ends_with('\\'))
    return createFolders(target);
  createParentFolders(target);
  if (!wildcard.selects(fmt::format("zip:{}!{}", fileUri(archive), member)))
    return;

  int64_t moment = run.flag("stampWithOriginalTime") ? zip.modifiedMillis : currentMillis();
  target = joinPath(parentFolder(target), stampedName(baseName(target), run.settings["stamp"], moment));
  if (std::optional<FileStatus> old = statusOf(target)) {
    if (run.settings["ifExists"].text() == "UNIQ")
      target = uniquePath(run, parentFolder(target), baseName(target), "yyyyddMM_hhmmssSSS", true);
    else if (!mayReplace(run, target, zip.size, old->size))
      return;
  }
  checkLinks(folder, target);
  OutputFile file(target);
  zip.read([&](std::string_view bytes) {
    if (run.job.isStopped())
      fail("stopped while writing '{}'", target);
    file.write(bytes);
  });
  file.publish();
  const timespec times[] = {{0, UTIME_OMIT}, {zip.modifiedMillis / 1000, 0}};
  if (run.flag("keepTime") && utimensat(AT_FDCWD, target.c_str(), times, 0) != 0)
    failWithErrno("set the time of", target);
  if (run.flag("addToResult"))
    run.addResultFile(target);
}

void unzipOne(EntryRun &run, Tally &tally, const std::string &archive) {
  std::string folder = run.path("folder");
  if (std::string_view name = baseName(archive); run.flag("ownFolder"))
    createFolders(folder += safePath(std::string(name.substr(0, name.rfind('.')))));
  Wildcard wildcard(run.expanded("wildcard"), run.expanded("exclude"));
  int64_t errorsBefore = run.result.errors;
  for (ZipReader zip(archive); !tally.hasGivenUp() && zip.next();)
    run.attempt([&] { extract(run, zip, archive, folder, wildcard); });
  if (run.result.errors == errorsBefore && !run.job.isStopped()) {
    disposeOfSource(run, archive);
    ++tally.successes;
  }
}

bool unzipFiles(EntryRun &run) {
  std::vector<Line> lines = readLines(run, {"source", "wildcard"});
  if (lines.empty())
    fail("no result row names an archive");
  requireFolder(run.path("folder"), run.flag("createFolder"));
  prepareDisposal(run);
  Tally tally(run);
  for (const Line &line : lines)
    tally.attempt([&] {
      std::string source = localPath(line[0]);
      if (!pathExists(source))
        fail("'{}' does not exist", source);
      Wildcard paths(isFolder(source) ? line[1] : "");
      forEachFile(run, source, {}, [&](const std::string &archive) {
        if (paths.selects(archive))
          tally.attempt([&] { unzipOne(run, tally, archive); });
      });
    });
  return tally.finish();
}

} // namespace

KTRC_ENTRY(zip_unpack, unzipFiles);

} // namespace ktrc
